---@meta skynet.crypt
-- `src/native/crypt.rs`. A key is eight bytes.

---@class skynet.crypt
---@field base64decode fun(text: string): string
---@field base64encode fun(bytes: string): string
---@field desdecode fun(key: string, encoded: string, padding?: integer): string
---@field desencode fun(key: string, text: string, padding?: integer): string
---@field dhexchange fun(private_key: string): string The public key.
---@field dhsecret fun(their_public_key: string, private_key: string): string
---@field hashkey fun(text: string): string A key.
---@field hexdecode fun(text: string): string
---@field hexencode fun(bytes: string): string
---@field hmac64 fun(first_key: string, second_key: string): string
---@field hmac64_md5 fun(first_key: string, second_key: string): string
---@field hmac_hash fun(key: string, text: string): string
---@field hmac_sha1 fun(secret: string, text: string): string
---@field padding { iso7816_4: integer, pkcs7: integer }
---@field randomkey fun(): string
---@field sha1 fun(text: string): string
---@field xor_str fun(text: string, mask: string): string The mask repeats.
local crypt = {}

return crypt
