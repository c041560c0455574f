-- Compiles Lua that describes data. Its globals stay out of the service that runs it.

---@param name string For errors.
---@param source string Lua, or "@" and a file, which is read afresh.
---@return function chunk, table globals
return function(name, source)
    local globals = setmetatable({}, { __index = _G })
    if source:sub(1, 1) == "@" then
        return assert(loadfile(source:sub(2), "bt", globals)), globals
    end
    return assert(load(source, "=" .. name, "bt", globals)), globals
end
