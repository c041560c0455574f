-- Read-only data that is stored once, and whose updates reach every service that holds any part of it.

---@type hotwick.Trees
local trees = require("hotwick.native.sharedata")

-- `deepcopy(name, key, ...)` gives plain tables, of the whole or of the part that the keys lead to.
local sharedata = { deepcopy = trees.deepcopy, delete = trees.delete }

---@type table<string, table>
local roots = setmetatable({}, { __mode = "v" })

---@param may_exist boolean
---@param name string
---@param source? table|string
---@param ... any
local function publish(may_exist, name, source, ...)
    if type(source) == "string" then
        local chunk, globals = require("hotwick.data_chunk")(name, source)
        local returned = chunk(...)
        source = type(returned) == "table" and returned or globals
    end
    trees.publish(name, source or {}, may_exist)
    if roots[name] then
        trees.refresh(roots[name])
    end
end

---@param name string
---@param source? table|string The data; or Lua, or "@" and a file, that returns it or sets it as globals.
---@param ... any The chunk's arguments.
function sharedata.new(name, source, ...)
    publish(false, name, source, ...)
end

---Like `new`, but the name may exist.
---@param name string
---@param source? table|string
---@param ... any
function sharedata.update(name, source, ...)
    publish(true, name, source, ...)
end

---@param name string
---@return table
function sharedata.query(name)
    local root = roots[name]
    if not (root and trees.refresh(root)) then
        root = trees.open(name)
        roots[name] = root
    end
    return root
end

---Lets go of old versions now, and not at the next read.
function sharedata.flush()
    for _, root in pairs(roots) do
        trees.refresh(root)
    end
    collectgarbage()
end

return sharedata
