-- Keeps the state that a reload took out of the code, so that it is still there if the code comes
-- back: after an undo, or a save with half of a file commented out.

local Graph = require("graph")
local declared = require("declared")
local heap = require("heap")
local lists = require("lists")
local records = require("records")

---What one reload removed. Every object in it is the running game's.
---@class Retirement
---@field variables table<string, Variable> Top-level ones, by name.
---@field fields table<table|lightuserdata, table> The objects that left a table or a variable, by key.
---@field bases table<table|lightuserdata, Base> What the old code declared in each that was removed.

---@class Base
---@field fields table
---@field metatable? table
---@field holder table Keeps a variable alive.

local retired = {
    ---For how many more reloads it is kept.
    RELOADS = 20,
}

---Newest first.
---@type Retirement[]
local retirements = {}

---An object's edges that lead to other objects, with a list's entries under their labels.
---@param node table
---@param from Rehearsal
---@param is_wanted fun(child: any): any
---@return table
local function labelled_edges(node, from, is_wanted)
    local edges, entries = {}, nil
    for key, child in next, from.graph:edges(node) do
        if from.made[child] and is_wanted(child) then
            entries = entries or lists.entries(node)
            local label = entries[key] and records.label(child, from) or key
            while entries[key] and edges[label] do
                label = label .. "'"
            end
            edges[label] = child
        end
    end
    return edges
end

---Call it before the merge changes the game.
---@param merge Merge
function retired.remember(merge)
    local before, live_of = merge.before, merge.live_of
    local retirement = { variables = {}, fields = {}, bases = {} }
    table.insert(retirements, 1, retirement)
    retirements[retired.RELOADS + 1] = nil
    ---@param old any
    ---@return boolean
    local function is_removed(old)
        return live_of[old] ~= nil and not merge.new_of[old]
    end
    ---The old rehearsal must not outlive this reload, or it would pass for part of the game.
    ---@param old any
    ---@return any
    local function in_game(old)
        return live_of[old] or before.made[old] and {} or old
    end
    ---@param old table A table or a variable.
    local function keep(old)
        local holder = live_of[old] and merge.graph:holder(live_of[old])
        for key, child in pairs(holder and labelled_edges(old, before, is_removed) or {}) do
            retirement.fields[holder] = retirement.fields[holder] or {}
            retirement.fields[holder][in_game(key)] = live_of[child]
        end
        if is_removed(old) then
            local base = {}
            for key, value in next, before.graph:edges(old) do
                base[in_game(key)] = in_game(value)
            end
            local metatable = in_game(debug.getmetatable(old))
            retirement.bases[holder] = { fields = base, metatable = metatable, holder = live_of[old] }
        end
    end
    for _, old in ipairs(before.tables) do
        keep(old)
    end
    for _, old in pairs(before.graph.variables) do
        keep(old)
    end
    for name, old in pairs(before.graph.top_level) do
        retirement.variables[name] = old and is_removed(old) and live_of[old] or nil
    end
end

---@param value any
---@return Variable
local function variable_holding(value)
    local function closure()
        return value
    end
    return { id = debug.upvalueid(closure, 1), closure = closure, index = 1 }
end

---@param merge Merge
---@param retirement Retirement
---@param taken table<any, true> The game's objects that have a counterpart in the new code.
local function recall(merge, retirement, taken)
    local after, graph, live_of = merge.after, merge.graph, merge.live_of
    ---@param new any
    ---@return boolean
    local function is_added(new)
        return not live_of[new] and not merge.old_of[new]
    end
    local follow
    ---@param new any
    ---@param live any
    local function revive(new, live)
        if not is_added(new) or taken[live] or type(new) ~= type(live) then
            return
        elseif type(new) == "function" then
            if Graph.identity(new) == Graph.identity(live) then
                live_of[new], taken[live] = live, true
                local captures = graph:captures(live)
                for name, variable in pairs(after.graph:captures(new)) do
                    revive(variable, captures[name])
                end
            end
            return
        end
        local base = retirement.bases[graph:holder(live)]
        if base then
            local old = after.graph.is_variable[new] and variable_holding(base.fields[declared.WHOLE])
            merge:link(old or heap.clone(base.fields, base.metatable), live, new)
            taken[live] = true
            follow(new)
        end
    end
    ---@param new table A table or a variable.
    function follow(new)
        local fields = live_of[new] and retirement.fields[graph:holder(live_of[new])]
        for key, child in pairs(fields and labelled_edges(new, after, is_added) or {}) do
            revive(child, fields[merge:adopted(key)])
        end
    end
    for name, live in pairs(retirement.variables) do
        if after.graph.top_level[name] then
            revive(after.graph.top_level[name], graph:variable(live.closure, live.index))
        end
    end
    for _, nodes in ipairs({ after.tables, after.graph.variables }) do
        for _, new in pairs(nodes) do
            follow(new)
        end
    end
end

---Pairs what only the new code declares with what earlier code declared in the same place.
---@param merge Merge
function retired.recall(merge)
    local taken
    for _, retirement in ipairs(retirements) do
        if next(retirement.bases) or next(retirement.fields) then
            if not taken then
                taken = {}
                for new in pairs(merge.old_of) do
                    taken[merge:adopted(new)] = true
                end
            end
            recall(merge, retirement, taken)
        end
    end
end

return retired
