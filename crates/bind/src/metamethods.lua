-- How handles and objects find their members, and word the error for one that does not exist.

---@type fun(word: string, known: string[]): string
local suggest = ...

local metamethods = {}

---@param class string
---@param members table<string, function>[]
---@param key any
---@return string
local function refusal(class, members, key)
    local known = {}
    for _, functions in ipairs(members) do
        for name in pairs(functions) do
            if name == key then
                return string.format("%s.%s cannot be assigned", class, key)
            end
            table.insert(known, name)
        end
    end
    return string.format("%s has no member %q%s", class, tostring(key), suggest(tostring(key), known))
end

---Fills the metatable that all handles share. Lua calls it only for names that a handle's class lacks.
---@param classes table
---@param identify fun(handle: lightuserdata): string, integer, integer Its class's name and id, and its key.
function metamethods.for_handles(classes, identify)
    classes.__metatable = "handle"
    function classes.__index(handle, key)
        local class, id = identify(handle)
        error(refusal(class, { classes[id * 3 - 2], classes[id * 3 - 1] }, key), 2)
    end
    classes.__newindex = classes.__index
    function classes.__tostring(handle)
        local class, _, key = identify(handle)
        return string.format("%s: %x", class, key)
    end
end

---@param class string
---@param methods table<string, function>
---@param getters table<string, function>
---@param setters table<string, function>
---@return table<string, function>
function metamethods.for_object(class, methods, getters, setters)
    return {
        __index = function(object, key)
            if getters[key] then
                return getters[key](object)
            end
            return methods[key] or error(refusal(class, { methods, getters }, key), 2)
        end,
        __newindex = function(object, key, value)
            local set = setters[key] or error(refusal(class, { methods, getters }, key), 2)
            set(object, value)
        end,
        __close = methods.__close,
    }
end

return metamethods
