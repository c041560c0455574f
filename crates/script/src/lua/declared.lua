-- Remembers which tables and functions the modules' top levels made, and where they first put each
-- table. A reload can then tell `current = menu` from what the game has since assigned to `current`.
-- Nothing here keeps anything alive.

local internals = require("internals")

local WEAK_KEYS, WEAK_VALUES = { __mode = "k" }, { __mode = "v" }

local declared = {
    ---@type table<table|function, true>
    objects = setmetatable({}, WEAK_KEYS),
    ---The tables that a table first held, by key.
    ---@type table<table, table<any, table>>
    children = setmetatable({}, WEAK_KEYS),
    ---The table that a captured variable first held, by `debug.upvalueid`.
    ---@type table<lightuserdata, table>
    variables = setmetatable({}, WEAK_VALUES),
}

---@param parent table
---@param key any
---@param value any
function declared.note_field(parent, key, value)
    local children = declared.children[parent]
    if type(value) == "table" and not children then
        children = setmetatable({}, WEAK_VALUES)
        declared.children[parent] = children
    end
    if children then
        children[key] = type(value) == "table" and value or nil
    end
end

---@param id lightuserdata
---@param value any
function declared.note_variable(id, value)
    declared.variables[id] = type(value) == "table" and value or nil
end

---Notes everything made since `marker` was.
---@param marker table
---@param globals table
function declared.since(marker, globals)
    local tables, functions = internals.objects("table", marker), internals.objects("function", marker)
    local made = {}
    for _, parent in ipairs(tables) do
        made[parent], declared.objects[parent] = true, true
        for key, value in next, parent do
            declared.note_field(parent, key, value)
        end
    end
    for name, value in next, globals do
        if made[value] and not (declared.children[globals] or {})[name] then
            declared.note_field(globals, name, value)
        end
    end
    for _, closure in ipairs(functions) do
        declared.objects[closure] = true
        for index = 1, select(2, internals.prototype(closure)) do
            local id, _, value = debug.upvalueid(closure, index), debug.getupvalue(closure, index)
            -- An older function may share the variable, and then its first value is known already.
            if made[value] or type(value) ~= "table" then
                declared.note_variable(id, value)
            end
        end
    end
end

return declared
