-- Brings the running game up to date with its scripts, wholly or not at all.
--
-- The old and the new code are each rehearsed, which touches nothing live, so a failure there needs
-- no undoing. The difference between the two is merged into the game. Then each function whose code
-- changed is forwarded to its new version, wherever it is stored. Only the `on_reload` hooks can
-- fail after that, so the heap is saved first if there are any.

local Merge = require("merge")
local heap = require("heap")
local internals = require("internals")
local modules = require("modules")
local outline = require("outline")
local rehearsal = require("rehearsal")

local live = modules.live

---The newest version of each loaded module, and the names of those that differ.
---@return table<string, File>, string[]
local function read_changes()
    local files, changed = {}, {}
    for name, known in pairs(live.files) do
        local file, mistake = modules.read(name, known)
        if mistake then
            error(mistake, 0)
        end
        files[name] = file
        if file ~= known then
            table.insert(changed, name)
        end
    end
    table.sort(changed)
    return files, changed
end

---@param files table<string, File>
---@return Rehearsal before, Rehearsal after
local function rehearse(files)
    -- A module that no top level requires any more may still be in use, so it comes last.
    local order = {}
    for name in pairs(live.files) do
        table.insert(order, name)
    end
    table.sort(order)
    table.move(order, 1, #order, #live.entries + 1)
    table.move(live.entries, 1, #live.entries, 1, order)
    ---@type RehearsalPlan
    local plan = {
        order = order,
        needs_game = {},
        find = function(name)
            return live.files[name]
        end,
        is_quiet = function()
            return true
        end,
    }
    local before = rehearsal.run(plan)
    if next(before.failures) then
        for name in pairs(live.files) do
            plan.needs_game[name] = not before.realm.files[name] and before.tried[name] or nil
        end
        before = rehearsal.run(plan)
    end

    function plan.find(name)
        if live.files[name] then
            return files[name]
        end
        return modules.read(name)
    end
    function plan.is_quiet(name)
        return files[name] ~= nil and files[name] == live.files[name]
    end
    local after = rehearsal.run(plan)
    for _, name in ipairs(plan.order) do
        if after.failures[name] and not (before.failures[name] and plan.is_quiet(name)) then
            error(after.failures[name], 0)
        end
    end
    return before, after
end

---The tables whose metatable is `class`, or looks in it.
---@param class table
---@param tables table[]
---@return table[]
local function instances_of(class, tables)
    local instances = {}
    for index = #tables, 1, -1 do
        local metatable = debug.getmetatable(tables[index])
        if metatable and (rawequal(metatable, class) or rawequal(rawget(metatable, "__index"), class)) then
            table.insert(instances, tables[index])
        end
    end
    return instances
end

---@param node Outline
---@param newest table<table, Outline>
local function index_by_identity(node, newest)
    newest[node.identity] = node
    for _, child in ipairs(node.children) do
        index_by_identity(child, newest)
    end
end

---@param realm Realm
---@param changed string[]
---@return string[]
local function with_hooks(realm, changed)
    local names = {}
    for _, name in ipairs(changed) do
        local module = realm.loaded[name]
        if type(module) == "table" and rawget(module, "on_reload") then
            table.insert(names, name)
        end
    end
    return names
end

---@param hooked string[]
---@param tables table[]
local function run_hooks(hooked, tables)
    for _, name in ipairs(hooked) do
        local module = live.loaded[name]
        module.on_reload(instances_of(module, tables))
    end
end

---@param files table<string, File>
---@param changed string[]
---@return string[] notes
local function replace(files, changed)
    local functions, newest = internals.objects("function"), {}
    outline.keep_only(live.files, functions)
    for name, known in pairs(live.files) do
        local old = outline.of(name, known)
        if files[name] and files[name] ~= known then
            local new = outline.of(name, files[name])
            outline.match(old, new)
            index_by_identity(new, newest)
        end
    end
    local tables = internals.objects("table")
    local before, after = rehearse(files)
    local hooked = with_hooks(after.realm, changed)
    local restore = hooked[1] and heap.save()

    local newer, stuck = Merge.new(before, after, live, functions):apply(functions, newest)
    local previous = {}
    for closure, version in pairs(newer) do
        previous[closure] = internals.latest(closure)
        internals.forward(closure, version)
    end
    for name in pairs(live.files) do
        live.files[name] = files[name]
    end
    for name, file in pairs(after.realm.files) do
        live.files[name] = file
    end

    local ok, failure = pcall(run_hooks, hooked, tables)
    if not ok then
        for closure, version in pairs(previous) do
            internals.forward(closure, not rawequal(version, closure) and version or nil)
        end
        restore()
        error(failure, 0)
    end
    local notes = {}
    for node, variable in pairs(stuck) do
        local text = "%s:%d: functions already made here keep their old code, as they did not capture '%s'"
        table.insert(notes, string.format(text, node.file.path, node.first_line, variable))
    end
    table.sort(notes)
    return notes
end

---@return string[] paths The files that changed.
---@return string[] notes
local function reload()
    local files, changed = read_changes()
    if not changed[1] then
        return {}, {}
    end
    local paths = {}
    for index, name in ipairs(changed) do
        paths[index] = (files[name] or live.files[name]).path
    end
    -- Garbage must not pass for live objects, and nothing rehearsed may be collected early.
    local was_collecting = collectgarbage("isrunning")
    collectgarbage()
    collectgarbage("stop")
    local ok, result = pcall(replace, files, changed)
    if was_collecting then
        collectgarbage("restart")
    end
    return paths, ok and result or error(result, 0)
end

return reload
