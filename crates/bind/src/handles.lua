-- The metatable that all handles share. It words the errors for members that do not exist.

---@class ClassDescription
---@field name string
---@field [integer] string Its members' names.

---@param identify fun(handle: lightuserdata): integer, integer Gives a handle's class and key.
---@param suggest fun(word: string, known: string[]): string
---@return table
return function(identify, suggest)
    local error, ipairs, tostring, format = error, ipairs, tostring, string.format
    ---@type table<integer, ClassDescription>
    local descriptions = { [0] = { name = "userdata" } }

    ---@param handle lightuserdata
    ---@param key any
    local function refuse(handle, key)
        local class = descriptions[identify(handle)]
        for _, name in ipairs(class) do
            if name == key then
                error(format("%s.%s cannot be assigned", class.name, key), 2)
            end
        end
        key = tostring(key)
        error(format("%s has no member %q%s", class.name, key, suggest(key, class)), 2)
    end

    ---@param handle lightuserdata
    ---@return string
    local function describe(handle)
        local class, key = identify(handle)
        return format("%s: %x", descriptions[class].name, key)
    end

    return {
        descriptions = descriptions,
        __index = refuse,
        __newindex = refuse,
        __tostring = describe,
        __metatable = "handle",
    }
end
