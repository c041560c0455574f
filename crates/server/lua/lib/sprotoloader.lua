-- Schemas that one service saves under a number, and any can load.

local core = require("sproto.core")
local sproto = require("sproto")

local loader = {}

---@param binary string
---@param index? integer
function loader.save(binary, index)
    core.saveproto(sproto.new(binary).__cobj, index)
end

---@param path string Of a schema's text.
---@param index? integer
function loader.register(path, index)
    local file <close> = assert(io.open(path, "rb"))
    loader.save(core.parse(assert(file:read("a")), path), index)
end

---@param index? integer
---@return sproto
function loader.load(index)
    return sproto.sharenew(core.loadproto(index))
end

return loader
