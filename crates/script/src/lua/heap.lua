-- Copies of tables and captured variables, to go back to after a script has changed them.

local internals = require("internals")

local heap = {
    ---The engine's own tables, among those that are made while a top level runs.
    ---@type table<table, true>
    is_scratch = setmetatable({}, { __mode = "k" }),
}

local METATABLE = {}

---Equal, where 1 and 1.0 differ and NaN is NaN.
---@param a any
---@param b any
---@return boolean
function heap.identical(a, b)
    if math.type(a) and math.type(a) == math.type(b) then
        return a == b or a ~= a and b ~= b
    end
    return not math.type(a) and rawequal(a, b)
end

---@return table
function heap.scratch()
    local object = {}
    heap.is_scratch[object] = true
    return object
end

---@param object table
---@param copy table
---@return table copy
local function save_table(object, copy)
    for key, value in next, object do
        copy[key] = value
    end
    copy[METATABLE] = debug.getmetatable(object)
    return copy
end

---@param object table
---@param metatable? table
---@return table
function heap.clone(object, metatable)
    local clone = save_table(object, {})
    clone[METATABLE] = nil
    -- This is no object of the game's, so it must not be finalized as one.
    local finalizer = metatable and rawget(metatable, "__gc")
    if not (metatable and finalizer) then
        return debug.setmetatable(clone, metatable)
    end
    rawset(metatable, "__gc", nil)
    debug.setmetatable(clone, metatable)
    rawset(metatable, "__gc", finalizer)
    return clone
end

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
        copies[index] = save_table(object, {})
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

---The tables and variables that were about to be written, as they were.
---@class Undo
---@field tables table<table, table>
---@field variables { closure: function, index: integer, value: any }[]
local Undo = {}
Undo.__index = Undo

---@return Undo
function heap.new_undo()
    return setmetatable({ tables = {}, variables = {} }, Undo)
end

---@param object table|function
---@param index any For a function, that of the upvalue.
function Undo:save(object, index)
    if type(object) == "function" then
        local saved = heap.scratch()
        saved.closure, saved.index, saved.value = object, index, select(2, debug.getupvalue(object, index))
        table.insert(self.variables, saved)
    elseif not self.tables[object] then
        self.tables[object] = save_table(object, heap.scratch())
    end
end

---@param spared table<any, any> Functions whose variables stay as they are.
---@return table<table, table> drafts What each table had become.
function Undo:restore(spared)
    local drafts = {}
    for object, copy in pairs(self.tables) do
        drafts[object] = heap.clone(object, debug.getmetatable(object))
        restore_table(object, copy)
    end
    for index = #self.variables, 1, -1 do
        local saved = self.variables[index]
        if not spared[saved.closure] then
            debug.setupvalue(saved.closure, saved.index, saved.value)
        end
    end
    return drafts
end

return heap
