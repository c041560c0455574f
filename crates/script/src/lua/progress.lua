-- A module that was first required while the game ran may have read what the game had done by then.
-- So before such a top level is rehearsed, the rehearsal is given the game's progress: every value
-- that the game has changed. The old code's rehearsal finds these, since only it can be compared with
-- the game, and the new code's is given the same ones. Both give them back at the end.

local Graph = require("graph")
local declared = require("declared")
local heap = require("heap")
local lists = require("lists")
local modules = require("modules")

---What the game has done to one table, or to one variable under `declared.WHOLE`.
---@class Changes
---@field values table<any, { value: any }>
---@field within table<any, Changes>
---@field list? any[]

---What is given before one module loads.
---@class Instalment
---@field globals? Changes
---@field modules table<string, Changes>
---@field variables table<string, Changes>

---@class Progress
---@field realm Realm The rehearsal's.
---@field live Graph
---@field instalments table<string, Instalment> By the module that comes next.
---@field is_finding boolean
---@field seen table<any, true>
---@field functions_seen integer
---@field returns function[]
local Progress = {}
Progress.__index = Progress

---@param realm Realm
---@param live Graph
---@param instalments? table<string, Instalment> Those of an earlier rehearsal, to be given again.
---@return Progress
function Progress.new(realm, live, instalments)
    local progress = { realm = realm, live = live, seen = {}, functions_seen = 0, returns = {} }
    progress.instalments, progress.is_finding = instalments or {}, not instalments
    return setmetatable(progress, Progress)
end

---Whether a top level that has yet to run here is what last wrote this. It would find its own work.
---@param holder table|lightuserdata
---@param key any
---@return boolean
function Progress:is_to_come(holder, key)
    local writers = modules.live.trace.written[holder]
    local writer = writers and writers[type(key) == "string" and key or declared.WHOLE]
    return writer ~= nil and not self.realm.loads[writer]
end

---Whether the game still holds what a top level put there, which is `own` in this rehearsal.
---@param own any
---@param live any
---@param first any
---@return boolean
function Progress:is_untouched(own, live, first)
    if not self.realm.trace.owners[own] then
        return heap.identical(own, live)
    end
    return type(own) == type(live) and (rawequal(live, first) or first == nil and declared.objects[live] ~= nil)
end

---@param own table
---@param live table
---@param holder table|lightuserdata
---@return Changes?
function Progress:compare(own, live, holder)
    local changes, owners = { values = {}, within = {} }, self.realm.trace.owners
    local keys, own_list, live_list = declared.list_keys(own, owners), lists.entries(own), lists.entries(live)
    local is_list_changed = #own_list ~= #live_list
    ---@param key any
    local function field(key)
        local mine, theirs = rawget(own, key), rawget(live, key)
        if self:is_untouched(mine, theirs, declared.first(holder, keys[key] or key)) then
            changes.within[key] = self:find(mine, theirs)
        elseif own_list[key] ~= nil or live_list[key] ~= nil then
            is_list_changed = true
        elseif not (owners[key] or declared.objects[key] or self:is_to_come(holder, key)) then
            changes.values[key] = { value = theirs }
        end
    end
    for key in next, own do
        field(key)
    end
    for key in next, live do
        if rawget(own, key) == nil then
            field(key)
        end
    end
    changes.list = is_list_changed and not self:is_to_come(holder, 1) and live_list or nil
    return (changes.list or next(changes.values) or next(changes.within)) and changes or nil
end

---@param own any
---@param live any
---@return Changes?
function Progress:find(own, live)
    if type(own) == "table" and type(live) == "table" and self.realm.trace.owners[own] and not self.seen[own] then
        self.seen[own] = true
        return self:compare(own, live, live)
    end
end

---@param holder table|lightuserdata
---@param get fun(key: any): any
---@param set fun(key: any, value: any)
---@param changes Changes
function Progress:give_values(holder, get, set, changes)
    for key, inner in pairs(changes.within) do
        self:give_table(get(key), inner)
    end
    for key, given in pairs(changes.values) do
        local own = get(key)
        set(key, given.value)
        table.insert(self.returns, function()
            local writers = self.realm.trace.written[holder]
            if heap.identical(get(key), given.value) and not (writers and writers[key]) then
                set(key, own)
            end
        end)
    end
end

---@param object any
---@param changes? Changes
function Progress:give_table(object, changes)
    if not changes or type(object) ~= "table" or not self.realm.trace.owners[object] then
        return
    end
    self:give_values(object, function(key)
        return rawget(object, key)
    end, function(key, value)
        rawset(object, key, value)
    end, changes)
    if changes.list then
        local own = lists.entries(object)
        lists.replace(object, changes.list)
        table.insert(self.returns, function()
            local added = lists.added(changes.list, lists.entries(object))
            lists.replace(object, table.move(added, 1, #added, #own + 1, own))
        end)
    end
end

---@param variables table<string, Variable|false>
---@return Instalment
function Progress:find_instalment(variables)
    local realm, live = self.realm, modules.live
    self.seen[realm.globals], self.seen[realm.loaded] = true, true
    local instalment = { modules = {}, variables = {} }
    for name in pairs(realm.files) do
        instalment.modules[name] = self:find(realm.loaded[name], live.loaded[name])
    end
    instalment.globals = self:compare(realm.globals, live.globals, live.globals)
    for name, variable in pairs(variables) do
        local theirs = variable and self.live.top_level[name]
        if variable and theirs then
            instalment.variables[name] = self:compare(
                { [declared.WHOLE] = Graph.read(variable) },
                { [declared.WHOLE] = Graph.read(theirs) },
                theirs.id
            )
        end
    end
    return instalment
end

---Call it before loading a module that the game required late.
---@param module string
function Progress:catch_up(module)
    local made = self.realm.trace.functions
    local variables = Graph.new(table.move(made, self.functions_seen + 1, #made, 1, {}), {}).top_level
    self.functions_seen = #made
    if self.is_finding then
        self.instalments[module] = self:find_instalment(variables)
    end
    local instalment = self.instalments[module] or { modules = {}, variables = {} }
    for name, changes in pairs(instalment.modules) do
        self:give_table(self.realm.loaded[name], changes)
    end
    self:give_table(self.realm.globals, instalment.globals)
    for name, changes in pairs(instalment.variables) do
        local variable = variables[name]
        if variable then
            self:give_values(variable.id, function()
                return Graph.read(variable)
            end, function(_, value)
                debug.setupvalue(variable.closure, variable.index, value)
            end, changes)
        end
    end
end

function Progress:give_back()
    for index = #self.returns, 1, -1 do
        self.returns[index]()
    end
end

return Progress
