-- Remembers which tables and functions the modules' top levels made, and where they first put each.
-- A reload can then tell `current = menu` from what the game has since assigned to `current`.
-- Nothing here keeps anything alive.

local internals = require("internals")

local WEAK_KEYS, WEAK_VALUES = { __mode = "k" }, { __mode = "v" }

local declared = {
    ---The key of a variable's value. Among writes it also stands for every key that is not a string.
    WHOLE = {},
    ---The module that made each.
    ---@type table<table|function, string>
    objects = setmetatable({}, WEAK_KEYS),
}

---By table, then by key.
local first_fields = setmetatable({}, WEAK_KEYS)
---By `debug.upvalueid`.
local first_values = setmetatable({}, WEAK_VALUES)

---@param holder table|lightuserdata A table, or a variable's id.
---@param key any
---@return any value What a top level put there, if that is known.
function declared.first(holder, key)
    if type(holder) ~= "table" then
        return first_values[holder]
    end
    local fields = first_fields[holder]
    return fields and fields[key]
end

---@param holder table|lightuserdata
---@param key any
---@param value any
function declared.note(holder, key, value)
    if type(value) == "userdata" or type(value) == "thread" then
        value = nil -- Each run of a top level makes another.
    end
    if type(holder) ~= "table" then
        first_values[holder] = value
    elseif first_fields[holder] then
        first_fields[holder][key] = value
    elseif value ~= nil then
        first_fields[holder] = setmetatable({ [key] = value }, WEAK_VALUES)
    end
end

---Whether a top level made this object, or put one of its own in it.
---@param object any
---@return boolean
function declared.has_part_in(object)
    return declared.objects[object] ~= nil or first_fields[object] ~= nil
end

local NO_KEYS = {}

---What the objects in a list are noted under, in place of their indices: each one's module, and its
---rank among that module's. These hold whatever else the game has put in the list.
---@param list table
---@param owners table<any, string>
---@return table<integer, string>
function declared.list_keys(list, owners)
    if rawget(list, 1) == nil then
        return NO_KEYS
    end
    local keys, counts, index = {}, {}, 1
    while rawget(list, index) ~= nil do
        local owner = owners[rawget(list, index)]
        if owner then
            counts[owner] = (counts[owner] or 0) + 1
            keys[index] = "\0" .. owner .. " " .. counts[owner]
        end
        index = index + 1
    end
    return keys
end

---Notes what the running game's top levels have made since the last call.
---@param trace Trace
---@param is_noted_whole fun(module: string): boolean Whether to note all of its values, not only objects.
function declared.note_all(trace, is_noted_whole)
    local made = {}
    for _, objects in ipairs({ trace.tables, trace.functions }) do
        for _, object in ipairs(objects) do
            made[object] = true
        end
    end
    ---@param object table|function
    ---@param is_whole boolean
    local function note_parts(object, is_whole)
        if type(object) == "table" then
            local keys = declared.list_keys(object, declared.objects)
            for key, value in next, object do
                if is_whole or made[value] then
                    declared.note(object, keys[key] or key, value)
                end
            end
            return
        end
        -- Only a function written in the module that made it is sure to have variables that are new.
        local _, count, _, source = internals.prototype(object)
        local is_new = made[object] and trace.authors[source] == declared.objects[object]
        for index = 1, count do
            local id, _, value = debug.upvalueid(object, index), debug.getupvalue(object, index)
            if made[value] or is_new and (is_whole or type(value) == "table" and declared.objects[value]) then
                declared.note(id, declared.WHOLE, value)
            elseif is_new then
                declared.note(id, declared.WHOLE, nil)
                trace.written[id] = nil
            end
        end
    end
    for object in pairs(made) do
        note_parts(object, is_noted_whole(declared.objects[object]))
    end
    trace.changed[trace.globals] = true
    for object in pairs(trace.changed) do
        note_parts(object, false)
    end
    trace.tables, trace.functions, trace.changed = {}, {}, {}
end

return declared
