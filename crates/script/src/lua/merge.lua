-- Applies to the running game the difference between two rehearsals: a three-way merge, in which
-- the old code's values are the base, the game has made one set of changes and the author another.
-- Where both changed a value, the game's stays.

local Graph = require("graph")
local Trace = require("trace")
local declared = require("declared")
local heap = require("heap")
local internals = require("internals")
local lists = require("lists")
local pairing = require("pairing")
local registries = require("registries")
local retired = require("retired")

local identical, WHOLE = heap.identical, declared.WHOLE

---@class Merge
---@field before Rehearsal
---@field after Rehearsal
---@field graph Graph The running game's.
---@field new_of table<any, any> From old objects to new ones.
---@field old_of table<any, any> From new objects to old ones.
---@field live_of table<any, any> From old and new objects to the running game's.
---@field replaced table<function, function> The new function in each place that the game's has left.
---@field conflicts { module: string, name: string }[] The author's changes that gave way to the game's.
local Merge = {}
Merge.__index = Merge

---@param before Rehearsal
---@param after Rehearsal
---@param realm Realm
---@param graph Graph
---@return Merge
function Merge.new(before, after, realm, graph)
    for _, rehearsal in ipairs({ before, after }) do
        for _, closure in ipairs(rehearsal.functions) do
            for index = 1, select(2, internals.prototype(closure)) do
                rehearsal.graph:variable(closure, index)
            end
        end
    end
    registries.include_drafts(before, after)
    local merge = { before = before, after = after, graph = graph, replaced = {}, conflicts = {} }
    merge.new_of, merge.old_of, merge.live_of = {}, {}, pairing.with_live(before, realm, graph)
    setmetatable(merge, Merge)
    for old, new in pairs(pairing.with_new(before, after)) do
        merge:link(old, merge.live_of[old], new)
    end
    registries.share(merge)
    retired.recall(merge)
    return merge
end

---@param old any
---@param live any
---@param new any
function Merge:link(old, live, new)
    self.new_of[old], self.old_of[new], self.live_of[old], self.live_of[new] = new, old, live, live
end

---A rehearsed value as the game will hold it: its own object if it has a counterpart.
---@param value any
---@return any
function Merge:adopted(value)
    return self.live_of[value] or self.new_of[value] or value
end

---@param is_kept any
---@param value any Which may be false.
---@return any
local function if_kept(is_kept, value)
    if is_kept then
        return value
    end
    return nil
end

---Settles one field or variable.
---@param holder table|lightuserdata The game's table, or its variable's id.
---@param key any
---@param old any
---@param live any
---@param new any
---@param module string
---@return any value
---@return boolean? is_conflict
function Merge:settle(holder, key, old, live, new, module)
    local was, is = self:adopted(old), self:adopted(new)
    if identical(was, is) then
        return live
    end
    -- A top level that read the game's progress may have declared something else at the time.
    local first = declared.first(holder, key)
    local is_kept = self.after.made[new] or Trace.follows_game(self.after.realm.loads[module])
    declared.note(holder, key, if_kept(is_kept, is))
    if identical(was, live) or first ~= nil and identical(first, live) then
        if self.before.made[old] and type(live) == "function" and self.after.made[is] and type(is) == "function" then
            self.replaced[live] = is
        end
        return is
    end
    -- The engine makes another of these each time that a top level asks.
    local is_engines = type(is) == "userdata" or type(is) == "thread" or type(is) == "function" and not is_kept
    return live, is ~= nil and not is_engines and not identical(is, live)
end

---@param entries any[]
---@return any[] entries
function Merge:adopt_entries(entries)
    for index, entry in ipairs(entries) do
        entries[index] = self:adopted(entry)
    end
    return entries
end

---@param a any[]
---@param b any[]
---@return boolean
local function same_entries(a, b)
    for index = 1, math.max(#a, #b) do
        if not identical(a[index], b[index]) then
            return false
        end
    end
    return true
end

---@param old table
---@param live table
---@param new table
---@return integer count How many leading keys that settled.
function Merge:list(old, live, new)
    if rawget(old, 1) == nil and rawget(new, 1) == nil then
        return 0
    end
    for _, key in pairs(declared.list_keys(old, self.before.made)) do
        declared.note(live, key, nil)
    end
    for index, key in pairs(declared.list_keys(new, self.after.made)) do
        declared.note(live, key, self:adopted(rawget(new, index)))
    end
    local was, is = self:adopt_entries(lists.entries(old)), self:adopt_entries(lists.entries(new))
    local length = math.max(#was, #is)
    if same_entries(was, is) then
        return length
    end
    local held = lists.entries(live)
    for index = #held + 1, length do
        if rawget(live, index) ~= nil then
            return 0 -- The game has made a hole, so to it these are keys like any others.
        end
    end
    local is_untouched = #held == #was
    for index = 1, is_untouched and #was or 0 do
        local entry = held[index]
        is_untouched = is_untouched and (identical(was[index], entry) or identical(declared.first(live, index), entry))
    end
    lists.replace(live, is_untouched and is or lists.merge(was, held, is))
    for index = 1, length do
        local is_kept = not self.after.made[rawget(new, index)] and declared.first(live, index) ~= nil
        declared.note(live, index, if_kept(is_kept, is[index]))
    end
    return length
end

---@param old table
---@param live table
---@param new table
function Merge:table(old, live, new)
    local settled, has_unknown_keys, module = self:list(old, live, new), false, self.after.made[new]
    ---@param key any
    ---@param old_value any
    ---@param new_value any
    local function field(key, old_value, new_value)
        if math.type(key) ~= "integer" or key < 1 or key > settled then
            local value, is_conflict = self:settle(live, key, old_value, rawget(live, key), new_value, module)
            rawset(live, key, value)
            if is_conflict and type(key) == "string" then
                table.insert(self.conflicts, { module = module, name = key })
            end
        end
    end
    for key, value in next, old do
        if self.before.made[key] and not self.live_of[key] then
            has_unknown_keys = true
        else
            field(self.live_of[key] or key, value, rawget(new, self.new_of[key] or key))
        end
    end
    for key, value in next, new do
        -- A key that cannot be told from an old one might be added again by every reload.
        local doubtful = has_unknown_keys and self.after.made[key] and not self.live_of[key]
        if rawget(old, self.old_of[key] or key) == nil and not doubtful then
            field(self:adopted(key), nil, value)
        end
    end
    local was, is = self:adopted(debug.getmetatable(old)), self:adopted(debug.getmetatable(new))
    if not rawequal(was, is) and rawequal(was, debug.getmetatable(live)) then
        debug.setmetatable(live, is)
    end
end

---Points a table that only the new code declares at the game's objects.
---@param object table
function Merge:adopt_table(object)
    local made, moved = self.after.made, {}
    local keys, is_whole = declared.list_keys(object, made), Trace.follows_game(self.after.realm.loads[made[object]])
    for key, value in next, object do
        if is_whole or made[value] then
            declared.note(object, keys[key] or self:adopted(key), self:adopted(value))
        end
        if self.live_of[key] then
            moved[self.live_of[key]] = value
            rawset(object, key, nil)
        else
            rawset(object, key, self:adopted(value))
        end
    end
    for key, value in next, moved do
        rawset(object, key, self:adopted(value))
    end
    debug.setmetatable(object, self:adopted(debug.getmetatable(object)))
    declared.objects[object] = made[object]
end

---@param closure function
---@param index integer
---@param variable Variable
function Merge:capture(closure, index, variable)
    variable = self.live_of[variable] or variable
    debug.upvaluejoin(closure, index, variable.closure, variable.index)
end

---@param new Variable
function Merge:variable(new)
    local live, module = self.live_of[new], self.after.made[new.closure]
    local value, is_conflict = Graph.read(new), nil
    if live then
        value, is_conflict = self:settle(live.id, WHOLE, Graph.read(self.old_of[new]), Graph.read(live), value, module)
    else
        local is_kept = self.after.made[value] or Trace.follows_game(self.after.realm.loads[module])
        value = self:adopted(value)
        declared.note(new.id, WHOLE, if_kept(is_kept, value))
    end
    debug.setupvalue((live or new).closure, (live or new).index, value)
    if is_conflict then
        table.insert(self.conflicts, { module = module, name = (debug.getupvalue(new.closure, new.index)) })
    end
end

---Brings the record of what late top levels wrote up to date.
---@param written table<table|lightuserdata, table<any, string>> The running game's.
function Merge:note_writes(written)
    for holder, writers in pairs(self.after.realm.trace.written) do
        holder = self.graph:holder(self:adopted(self.after.graph.variables[holder] or holder))
        holder = self.after.graph:holder(holder)
        written[holder] = written[holder] or {}
        for key, module in pairs(writers) do
            written[holder][key] = module
        end
    end
end

---Changes the game's tables and variables. Its functions are left to `forwarding`.
function Merge:apply()
    retired.remember(self)
    for _, new in pairs(self.after.graph.variables) do
        self:variable(new)
    end
    for _, new in ipairs(self.after.tables) do
        if self.live_of[new] then
            self:table(self.old_of[new], self.live_of[new], new)
        else
            self:adopt_table(new)
        end
    end
end

---Gives the game the functions that only the new code declares. Nothing may read the new rehearsal's
---variables after this, since they are reached through those functions.
function Merge:adopt_functions()
    local after = self.after
    for _, closure in ipairs(after.functions) do
        if not self.live_of[closure] then
            for index = 1, select(2, internals.prototype(closure)) do
                self:capture(closure, index, after.graph:variable(closure, index))
            end
            declared.objects[closure] = after.made[closure]
        end
    end
end

return Merge
