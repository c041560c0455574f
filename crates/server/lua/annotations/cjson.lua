---@meta cjson
-- `src/native/json`. `cjson.safe` is the same, but gives nil and a message where this raises an error.

---@class cjson
---@field decode fun(text: string): any
---@field decode_invalid_numbers fun(allow?: boolean): boolean
---@field decode_max_depth fun(depth?: integer): integer
---@field encode fun(value: any): string
---@field encode_empty_table_as_array fun(as_array?: boolean): boolean
---@field encode_invalid_numbers fun(allow?: boolean|"null"): boolean|"null"
---@field encode_keep_buffer fun(keep?: boolean): boolean
---@field encode_max_depth fun(depth?: integer): integer
---@field encode_number_precision fun(digits?: integer): integer
---@field encode_sparse_array fun(as_object?: boolean, ratio?: integer, safe?: integer): boolean, integer, integer
---@field new fun(): cjson With settings of its own.
---@field null lightuserdata
local cjson = {}

return cjson
