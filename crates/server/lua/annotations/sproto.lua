---@meta sproto.core
-- `src/native/sproto`. A message is a string, or a pointer and a size. A type that is nil has no bytes.

---@class sproto.core
---@field decode fun(type?: lightuserdata, ...: any): table, integer Takes a message, and perhaps a table to fill.
---@field default fun(type: lightuserdata): table
---@field deleteproto fun(schema: lightuserdata) Frees nothing, since other services may use it.
---@field dumpproto fun(schema: lightuserdata) Writes it to the log.
---@field encode fun(type?: lightuserdata, value?: table): string
---@field loadproto fun(index?: integer): lightuserdata
---@field newproto fun(binary: string): lightuserdata?, string?
---@field pack fun(...: any): string
---@field parse fun(text: string, file: string): string
---@field pencode fun(type?: lightuserdata, value?: table, next_type?: lightuserdata, next_value?: table): string
---@field protocol fun(schema: lightuserdata, name_or_tag: string|integer): any, lightuserdata?, lightuserdata?
---@field querytype fun(schema: lightuserdata, name: string): lightuserdata?
---@field saveproto fun(schema: lightuserdata, index?: integer)
---@field unpack fun(...: any): string
local core = {}

return core
