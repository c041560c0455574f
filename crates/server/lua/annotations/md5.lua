---@meta md5
-- `src/native/crypt.rs`.

---@class md5
---@field crypt fun(text: string, key: string, seed?: string): string
---@field decrypt fun(encrypted: string, key: string): string
---@field exor fun(first: string, second: string): string
---@field hmacmd5 fun(text: string, key: string): string In hexadecimal.
---@field sum fun(text: string): string
---@field sumhexa fun(text: string): string
local md5 = {}

return md5
