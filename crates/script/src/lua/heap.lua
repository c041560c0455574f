-- A copy of every table and captured variable, to go back to if a script fails halfway.

local internals = require("internals")

local heap = {}

local METATABLE = {}

---@param object table
---@param copy table
local function restore_table(object, copy)
    debug.setmetatable(object, copy[METATABLE])
    for key in next, object do
        if copy[key] == nil then
            rawset(object, key, nil)
        end
    end
    for key, value in next, copy do
        if not rawequal(key, METATABLE) then
            rawset(object, key, value)
        end
    end
end

---Gives a function that puts everything back as it is now.
---@return fun()
function heap.save()
    local tables, functions = internals.objects("table"), internals.objects("function")
    local copies, upvalues = {}, {}
    for index, object in ipairs(tables) do
        local copy = { [METATABLE] = debug.getmetatable(object) }
        for key, value in next, object do
            copy[key] = value
        end
        copies[index] = copy
    end
    for index, closure in ipairs(functions) do
        local values = { n = (select(2, internals.prototype(closure))) }
        for upvalue = 1, values.n do
            values[upvalue] = select(2, debug.getupvalue(closure, upvalue))
        end
        upvalues[index] = values
    end
    return function()
        for index, object in ipairs(tables) do
            restore_table(object, copies[index])
        end
        for index, closure in ipairs(functions) do
            for upvalue = 1, upvalues[index].n do
                debug.setupvalue(closure, upvalue, upvalues[index][upvalue])
            end
        end
    end
end

return heap
