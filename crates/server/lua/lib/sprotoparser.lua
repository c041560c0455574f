-- Turns a schema's text into the binary form that `sproto.new` and clients take.

local core = require("sproto.core")

local parser = {}

---@param text string
---@param file? string Names it in errors.
---@return string
function parser.parse(text, file)
    return core.parse(text, file or "schema")
end

---Prints bytes in hexadecimal.
---@param bytes string
function parser.dump(bytes)
    for line in bytes:gmatch("." .. (".?"):rep(15)) do
        print(("%02X "):rep(#line):format(line:byte(1, -1)))
    end
end

return parser
