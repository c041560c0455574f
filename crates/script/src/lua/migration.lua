-- The `on_reload` hooks of changed modules, and the objects that each is given.

local internals = require("internals")
local modules = require("modules")

local migration = {}

local HOOK = "on_reload"

---@param module table
---@return any
local function look_up_hook(module)
    return module[HOOK]
end

---Class libraries keep methods behind a metatable. So do proxies that answer to any name, and
---subclasses, whose parents' hooks are not theirs; hence one found there must be written in the file.
---@param module any
---@param file File
---@return boolean
local function has_hook(module, file)
    if type(module) ~= "table" then
        return false
    elseif rawget(module, HOOK) then
        return true
    elseif not string.find(file.source, HOOK, 1, true) then
        return false
    end
    local _, hook = pcall(look_up_hook, module)
    return select(4, internals.prototype(hook)) == "@" .. file.path
end

---@param realm Realm The new code's rehearsal.
---@param changed string[]
---@return string[]
function migration.hooked(realm, changed)
    local names = {}
    for _, name in ipairs(changed) do
        if realm.files[name] and has_hook(realm.loaded[name], realm.files[name]) then
            table.insert(names, name)
        end
    end
    return names
end

---@param object any
---@return boolean
local function has_methods(object)
    for _, value in next, type(object) == "table" and object or {} do
        if type(value) == "function" then
            return true
        end
    end
    return false
end

---The tables that others take their behaviour from, or are ready to.
---@param tables table[]
---@return table<table, boolean>
local function find_classes(tables)
    local classes = {}
    for _, module in next, modules.live.loaded do
        classes[module] = true
    end
    for _, object in ipairs(tables) do
        local metatable, index = debug.getmetatable(object), rawget(object, "__index")
        if metatable then
            classes[metatable] = true
        end
        if index or rawget(object, "super") then
            classes[object] = true
        end
        if index and classes[index] == nil then
            classes[index] = has_methods(index)
        end
    end
    return classes
end

---The instances of a class and of its subclasses, oldest first.
---@param class table
---@param tables table[]
---@param classes table<table, true>
---@return table[]
local function instances_of(class, tables, classes)
    local known = { [class] = true }
    ---@param other any
    ---@return boolean
    local function descends(other)
        if type(other) ~= "table" then
            return false
        elseif known[other] == nil then
            known[other] = false -- A class is often its own `__index`.
            known[other] = descends(rawget(other, "__index"))
                or descends(rawget(other, "super"))
                or descends(debug.getmetatable(other))
        end
        return known[other]
    end
    local instances = {}
    for index = #tables, 1, -1 do
        local object = tables[index]
        local metatable = not classes[object] and debug.getmetatable(object)
        if metatable and (descends(metatable) or descends(rawget(object, "class"))) then
            table.insert(instances, object)
        end
    end
    return instances
end

---@param hooked string[]
---@param tables table[] All that the game had before the reload.
function migration.run(hooked, tables)
    local classes = hooked[1] and find_classes(tables)
    for _, name in ipairs(hooked) do
        local module = modules.live.loaded[name]
        module[HOOK](instances_of(module, tables, classes))
    end
end

return migration
