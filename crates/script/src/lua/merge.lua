-- Applies to the running game the difference between two rehearsals: a three-way merge, in which
-- the old code's values are the base, the game has made one set of changes and the author another.
-- Where both changed a value, the game's stays.

local Graph = require("graph")
local declared = require("declared")
local internals = require("internals")
local outline = require("outline")
local pairing = require("pairing")

---@class Merge
---@field before Rehearsal
---@field after Rehearsal
---@field graph Graph The running game's.
---@field new_of table<any, any> From old objects to new ones.
---@field old_of table<any, any> From new objects to old ones.
---@field live_of table<any, any> From old and new objects to the running game's.
local Merge = {}
Merge.__index = Merge

---Equal, where 1 and 1.0 differ and NaN is NaN.
---@param a any
---@param b any
---@return boolean
local function identical(a, b)
    if math.type(a) and math.type(a) == math.type(b) then
        return a == b or a ~= a and b ~= b
    end
    return not math.type(a) and rawequal(a, b)
end

---@param before Rehearsal
---@param after Rehearsal
---@param realm Realm
---@param functions function[]
---@return Merge
function Merge.new(before, after, realm, functions)
    local graph = Graph.new(functions, declared.objects)
    local new_of, old_of = pairing.with_new(before, after), {}
    local live_of = pairing.with_live(before, realm, graph)
    for old, new in pairs(new_of) do
        old_of[new], live_of[new] = old, live_of[old]
    end
    for environment in pairs(after.borrowed) do
        live_of[environment] = realm.globals
    end
    local merge = { before = before, after = after, graph = graph }
    merge.new_of, merge.old_of, merge.live_of = new_of, old_of, live_of
    return setmetatable(merge, Merge)
end

---A new value as the game will hold it: its own object if it has a counterpart.
---@param value any
---@return any
function Merge:adopted(value)
    return self.live_of[value] or value
end

---@param old any
---@param live any
---@return boolean
function Merge:is_untouched(old, live)
    return identical(self.live_of[old] or old, live)
end

---Whether the author changed a value that the game has not.
---@param old any
---@param live any
---@param new any
---@return boolean
function Merge:takes(old, live, new)
    return not identical(self.new_of[old] or old, new) and self:is_untouched(old, live)
end

---A list that the game has changed keeps its entries in place, gains new ones at its end, and loses
---the objects that are no longer declared.
---@param old table
---@param live table
---@param new table
---@return integer count How many leading keys that settled.
function Merge:list(old, live, new)
    local length, touched = rawlen(old), rawlen(old) ~= rawlen(live)
    for index = 1, length ~= rawlen(new) and length or 0 do
        touched = touched or not self:is_untouched(rawget(old, index), rawget(live, index))
    end
    if not touched then
        return 0
    end
    local dropped, kept = {}, 0
    for index = 1, length do
        local entry = rawget(old, index)
        if self.live_of[entry] and not self.new_of[entry] then
            dropped[self.live_of[entry]] = true
        end
    end
    for index = 1, next(dropped) and rawlen(live) or 0 do
        local entry = rawget(live, index)
        rawset(live, index, nil)
        if not dropped[entry] then
            kept = kept + 1
            rawset(live, kept, entry)
        end
    end
    for index = 1, rawlen(new) do
        local entry = rawget(new, index)
        local is_object = self.after.made[entry]
        if is_object and not self.old_of[entry] or not is_object and index > length then
            rawset(live, rawlen(live) + 1, self:adopted(entry))
        end
    end
    return math.max(length, rawlen(new))
end

---@param old table
---@param live table
---@param new table
function Merge:table(old, live, new)
    local settled, has_unknown_keys = self:list(old, live, new), false
    ---@param key any
    ---@param old_value any
    ---@param new_value any
    local function field(key, old_value, new_value)
        local in_list = math.type(key) == "integer" and key >= 1 and key <= settled
        if not in_list and self:takes(old_value, rawget(live, key), new_value) then
            rawset(live, key, self:adopted(new_value))
        end
        if type(old_value) == "table" or type(new_value) == "table" then
            declared.note_field(live, key, self:adopted(new_value))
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
    local metatable = debug.getmetatable(new)
    if self:takes(debug.getmetatable(old), debug.getmetatable(live), metatable) then
        debug.setmetatable(live, self:adopted(metatable))
    end
end

---Points a table that only the new code declares at the game's objects.
---@param object table
function Merge:adopt_table(object)
    local moved = {}
    for key, value in next, object do
        if self.live_of[key] then
            moved[self.live_of[key]] = value
            rawset(object, key, nil)
        else
            rawset(object, key, self:adopted(value))
            declared.note_field(object, key, self:adopted(value))
        end
    end
    for key, value in next, moved do
        rawset(object, key, self:adopted(value))
    end
    debug.setmetatable(object, self:adopted(debug.getmetatable(object)))
    declared.objects[object] = true
end

---@param closure function
---@param index integer
---@param variable Variable
function Merge:capture(closure, index, variable)
    variable = self:adopted(variable)
    debug.upvaluejoin(closure, index, variable.closure, variable.index)
end

function Merge:variables()
    for _, new in pairs(self.after.graph.variables) do
        local live, value = self.live_of[new], Graph.read(new)
        if not live or self:takes(Graph.read(self.old_of[new]), Graph.read(live), value) then
            debug.setupvalue((live or new).closure, (live or new).index, self:adopted(value))
        end
        declared.note_variable((live or new).id, self:adopted(value))
    end
end

---A version of `closure` with the code of `node`, or the variable that keeps it from having one.
---@param closure function
---@param node Outline
---@param rehearsed? function
---@return function?, string?
function Merge:rebuild(closure, node, rehearsed)
    local own = self.graph:captures(closure)
    local fresh = rehearsed and self.after.graph:captures(rehearsed) or {}
    local newer = internals.instantiate(node.prototype)
    for index, name in ipairs(node.variables) do
        local variable = own[name] or fresh[name] or self.after.graph.top_level[name]
        if not variable then
            return nil, node.upvalues[index].name
        end
        self:capture(newer, index, variable)
    end
    return newer
end

---Works out each function's newer version, without switching to it yet.
---@param functions function[]
---@param newest table<table, Outline> By identity.
---@return table<function, function> newer
---@return table<Outline, string> stuck For code that some function cannot take, the variable it lacks.
function Merge:newer_functions(functions, newest)
    local rehearsed, rebuilt, newer, stuck = {}, {}, {}, {}
    for _, new in ipairs(self.after.functions) do
        if self.live_of[new] then
            rehearsed[internals.latest(self.live_of[new])] = new
        end
    end
    for _, closure in ipairs(functions) do
        local latest, node = internals.latest(closure), outline.of_function(closure)
        local target = node and newest[node.identity]
        if target and target ~= node and rebuilt[latest] == nil then
            local built, lacking = self:rebuild(latest, target, rehearsed[latest])
            rebuilt[latest], stuck[target] = built or false, lacking or stuck[target]
        end
        newer[closure] = rebuilt[latest] or nil
    end
    return newer, stuck
end

---@param functions function[]
---@param newest table<table, Outline>
---@return table<function, function>, table<Outline, string>
function Merge:apply(functions, newest)
    local after = self.after
    for _, closure in ipairs(after.functions) do
        for index = 1, select(2, internals.prototype(closure)) do
            after.graph:variable(closure, index)
        end
    end
    self:variables()
    for _, new in ipairs(after.tables) do
        if not self.live_of[new] then
            self:adopt_table(new)
        elseif self.old_of[new] and not after.borrowed[new] then
            self:table(self.old_of[new], self.live_of[new], new)
        end
    end
    local newer, stuck = self:newer_functions(functions, newest)
    for _, closure in ipairs(after.functions) do
        if not self.live_of[closure] then
            for index = 1, select(2, internals.prototype(closure)) do
                self:capture(closure, index, after.graph:variable(closure, index))
            end
            declared.objects[closure] = true
        end
    end
    return newer, stuck
end

return Merge
