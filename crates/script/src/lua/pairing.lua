-- Finds each rehearsed object's counterpart: the one that the same declaration made in another
-- realm. Two objects are counterparts if the same edge leads to them from counterparts. One object
-- can be at the end of several edges that disagree, so sure edges are followed before doubtful ones.

local Graph = require("graph")
local Trace = require("trace")
local declared = require("declared")
local outline = require("outline")
local records = require("records")

local pairing = {}

local SURE, LIKELY, DOUBTFUL = 1, 2, 3

---Given an edge from `parent`'s counterpart, the node at its end and how sure that is.
---@alias Judge fun(parent: any, other: any, key: any, child: any, found: any): any, integer

---@param from Rehearsal
---@param child any
---@param graph Graph
---@param other any
---@return boolean
local function can_pair(from, child, graph, other)
    if type(child) ~= type(other) or from.graph.is_variable[child] ~= graph.is_variable[other] then
        return false
    end
    return type(child) == "table" or Graph.is_closure(other) and Graph.identity(child) == Graph.identity(other)
end

---@param from Rehearsal
---@param realm Realm
---@param graph Graph
---@param roots table<table, table> Counterparts that are known already.
---@param judge Judge
---@return table<any, any>
local function pair(from, realm, graph, roots, judge)
    local counterpart, taken = {}, {}
    local queues, heads = { {}, {}, {} }, { 1, 1, 1 }
    ---Edges whose key is an object that has no counterpart yet, by that key.
    local waiting = {}

    ---@param child any
    ---@param other any
    ---@param certainty integer
    local function propose(child, other, certainty)
        local is_node = from.made[child] or from.graph.is_variable[child]
        if is_node and not counterpart[child] and can_pair(from, child, graph, other) then
            local queue = queues[certainty]
            queue[#queue + 1], queue[#queue + 2] = child, other
        end
    end

    ---@param parent any
    ---@param other any
    ---@param other_edges table
    ---@param key any
    ---@param child any
    local function follow(parent, other, other_edges, key, child)
        if from.made[key] and not counterpart[key] then
            waiting[key] = waiting[key] or {}
            table.insert(waiting[key], { parent, other, other_edges, key, child })
        elseif not counterpart[child] and (from.made[child] or from.graph.is_variable[child]) then
            key = counterpart[key] or key
            propose(child, judge(parent, other, key, child, rawget(other_edges, key)))
        end
    end

    ---@param code Outline
    ---@return boolean
    local function is_unique(code)
        for _, name in ipairs(code.variables) do
            if not (from.graph.top_level[name] and graph.top_level[name]) then
                return false
            end
        end
        return true
    end

    ---@param node any
    ---@param other any
    local function accept(node, other)
        counterpart[node], taken[other] = other, true
        local code = type(node) == "function" and outline.of_function(node)
        if code and code.is_closed and waiting[node] == nil and is_unique(code) then
            return -- Most functions capture only top-level variables, which are paired by name.
        end
        local other_edges = graph:edges(other)
        for key, child in next, from.graph:edges(node) do
            follow(node, other, other_edges, key, child)
        end
        if type(node) == "table" then
            propose(debug.getmetatable(node), debug.getmetatable(other), DOUBTFUL)
        end
        for _, edge in ipairs(waiting[node] or {}) do
            follow(table.unpack(edge))
        end
    end

    for node, other in pairs(roots) do
        accept(node, other)
        taken[other] = nil -- It may be declared as well as written to.
    end
    propose(from.realm.globals, realm.globals, SURE)
    for name, value in next, from.realm.loaded do
        propose(value, rawget(realm.loaded, name), SURE)
    end
    for occasion, object in pairs(from.realm.handed or {}) do
        propose(object, realm.handed[occasion], LIKELY)
    end
    for identity, closure in pairs(from.graph.singletons) do
        propose(closure, graph.singletons[identity], SURE)
    end
    for name, variable in pairs(from.graph.top_level) do
        propose(variable, graph.top_level[name], SURE)
    end
    local certainty = SURE
    while certainty <= DOUBTFUL do
        local queue, head = queues[certainty], heads[certainty]
        local node, other = queue[head], queue[head + 1]
        if node then
            heads[certainty], certainty = head + 2, SURE
            if not counterpart[node] and not taken[other] then
                accept(node, other)
            end
        else
            certainty = certainty + 1
        end
    end
    return counterpart
end

---@param rehearsal Rehearsal
---@return table<any, integer>
local function count_references(rehearsal)
    local counts = {}
    ---@param value any
    local function count(value)
        if rehearsal.made[value] then
            counts[value] = (counts[value] or 0) + 1
        end
    end
    for _, object in ipairs(rehearsal.tables) do
        for _, value in next, object do
            count(value)
        end
    end
    for _, variable in pairs(rehearsal.graph.variables) do
        count(Graph.read(variable))
    end
    return counts
end

---@param whole table
---@param part table
---@return boolean
local function has_fields_of(whole, part)
    for key, value in next, part do
        local kind, other = type(value), rawget(whole, key)
        if not (rawequal(value, other) or (kind == "table" or kind == "function") and type(other) == kind) then
            return false
        end
    end
    return true
end

---Whether two tables have the same plain fields.
---@param old any
---@param new any
---@return boolean
local function alike(old, new)
    return type(old) == "table" and type(new) == "table" and has_fields_of(old, new) and has_fields_of(new, old)
end

---Where nothing noted what was declared, an object is known by how it looks and what else leads to it.
---@param before Rehearsal
---@param graph Graph
---@return fun(parent: table, live: table, key: any, child: any, found: any, is_entry: any): any, integer
local function blind_judge(before, graph)
    local counts, moves = count_references(before), {}
    ---@type any As much of a rehearsal as records need.
    local game = { made = declared.objects, graph = graph }
    return function(parent, live, key, child, found, is_entry)
        if is_entry then
            moves[parent] = moves[parent] or records.moves(parent, live, before, game)
            found = moves[parent][key] and rawget(live, moves[parent][key])
        end
        local certainty = alike(child, found) and SURE or counts[child] == 1 and LIKELY or DOUBTFUL
        return found and declared.has_part_in(found) and found or nil, certainty
    end
end

---Pairs the rehearsal of the running code with the running game. The game's edges may have been
---reassigned, so where it is known they are read as they were when declared.
---@param before Rehearsal
---@param realm Realm
---@param graph Graph
---@return table<any, any>
function pairing.with_live(before, realm, graph)
    local roots, list_keys = {}, {}
    local guess = Trace.is_blind and blind_judge(before, graph)
    for live, draft in pairs(before.drafts) do
        roots[draft] = live
    end
    return pair(before, realm, graph, roots, function(parent, live, key, child, found)
        if type(parent) == "function" then
            return found, SURE
        end
        local list_key
        if math.type(key) == "integer" then
            list_keys[parent] = list_keys[parent] or declared.list_keys(parent, before.made)
            list_key = list_keys[parent][key]
        end
        local first = declared.first(graph:holder(live), list_key or key)
        if guess and not first then
            return guess(parent, live, key, child, found, list_key)
        elseif first or list_key then
            return first, SURE
        end
        return found and declared.has_part_in(found) and found or nil, DOUBTFUL
    end)
end

---Pairs the rehearsals of the old and the new code.
---@param before Rehearsal
---@param after Rehearsal
---@return table<any, any>
function pairing.with_new(before, after)
    local old_counts, new_counts = count_references(before), count_references(after)
    local roots, moves = {}, {}
    for live, draft in pairs(before.drafts) do
        roots[draft] = after.drafts[live]
    end
    return pair(before, after.realm, after.graph, roots, function(parent, new, key, child, found)
        if type(parent) == "function" then
            return found, SURE
        end
        local is_entry = false
        if math.type(key) == "integer" then
            moves[parent] = moves[parent] or records.moves(parent, new, before, after)
            is_entry = moves[parent][key] ~= nil
            if is_entry then
                found = moves[parent][key] and rawget(new, moves[parent][key])
            end
        end
        if not after.made[found] then
            return nil, DOUBTFUL
        end
        local only_way = old_counts[child] == 1 or new_counts[found] == 1
        return found, not is_entry and alike(child, found) and SURE or only_way and LIKELY or DOUBTFUL
    end)
end

return pairing
