-- Read-only tables that are stored once, and that each service reads as fast as its own.

---@type hotwick.FrozenTables
local frozen = require("hotwick.native.sharetable")

-- `update(name, ...)` points all that this service has from older versions at the newest.
local sharetable = { query = frozen.query, update = frozen.update, loadtable = frozen.publish }

---@param name string
---@param source string Lua that returns a table, or "@" and a file.
---@param ... any The chunk's arguments.
function sharetable.loadstring(name, source, ...)
    frozen.publish(name, (require("hotwick.data_chunk")(name, source)(...)))
    -- The original is as large as the copy, and this service may never allocate enough to collect it.
    collectgarbage()
end

---Shares what a file returns, under its path.
---@param path string
---@param ... any
function sharetable.loadfile(path, ...)
    sharetable.loadstring(path, "@" .. path, ...)
end

---@param names? string[] All, unless given.
---@return table<string, table>
function sharetable.queryall(names)
    local found = {}
    for _, name in ipairs(names or frozen.names()) do
        found[name] = frozen.query(name)
    end
    return found
end

return sharetable
