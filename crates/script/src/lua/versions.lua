-- Decides which function and which local in a new version of a script is which in the old one.
-- A function that is in doubt counts as new, so that no stored callback ever runs another's code.

local Alignment = require("alignment")
local landmarks = require("landmarks")
local outline = require("outline")
local retired = require("retired")

---What comparing the changed scripts has found.
---@class Versions
---@field newest table<integer, Outline> The new versions' functions, by identity.
---@field removed table<integer, true> The identities that are gone.
---@field doubtful table<integer, Outline> Those of them that a new function here might have been.
local Versions = {}
Versions.__index = Versions

---@return Versions
function Versions.new()
    return setmetatable({ newest = {}, removed = {}, doubtful = {} }, Versions)
end

---@param root Outline
local function add_landmarks(root)
    if not root.children[1] or root.children[1].landmark then
        return
    end
    local found, count = landmarks.of(root.file.source), 0
    ---@param node Outline
    local function visit(node)
        for _, child in ipairs(node.children) do
            count = count + 1
            child.landmark = found[count]
            visit(child)
        end
    end
    visit(root)
end

---@param ... string Fields of a landmark.
---@return Likeness
local function same(...)
    local fields = { ... }
    return function(node)
        local parts = {}
        for index, field in ipairs(fields) do
            parts[index] = node.landmark[field]
        end
        return table.concat(parts, "\0")
    end
end

---@type Score
local function shared_words(old, new)
    local left, shared = {}, 0
    for _, word in ipairs(old.landmark.words) do
        left[word] = (left[word] or 0) + 1
    end
    for _, word in ipairs(new.landmark.words) do
        if (left[word] or 0) > 0 then
            left[word], shared = left[word] - 1, shared + 1
        end
    end
    return shared / (#old.landmark.words + #new.landmark.words)
end

---@param olds Outline[]
---@param news Outline[]
---@param previous table<Outline, Outline> Gains the old self of each of `news` that has one.
---@return Outline[] olds, Outline[] news Those left over.
local function match(olds, news, previous)
    local alignment = Alignment.new(olds, news)
    alignment:in_order(same("place", "setting", "body"))
    if #alignment:unmatched() > 0 then
        alignment:if_unique(same("place", "body"))
        alignment:if_unique(same("place"))
        alignment:if_unique(same("place", "setting"))
        alignment:if_unique(same("body")) -- Renamed or moved.
        alignment:by_position(same("place"), shared_words)
    end
    for old, new in pairs(alignment.to_new) do
        previous[news[new]] = olds[old]
    end
    local old_places, new_places = alignment:unmatched()
    local left = { {}, {} }
    for side, places in ipairs({ old_places, new_places }) do
        for index, place in ipairs(places) do
            left[side][index] = (side == 1 and olds or news)[place]
        end
    end
    return left[1], left[2]
end

---Finds the old self of each of a function's children, among the last version's or those that have
---been missing for a while.
---@param old Outline
---@param new Outline
---@return table<Outline, Outline> previous
function Versions:match_children(old, new)
    local previous, absent, age = {}, {}, {}
    local gone, added = match(old.children, new.children, previous)
    for _, entry in ipairs(old.absent or {}) do
        table.insert(absent, entry.node)
        age[entry.node] = entry.versions
    end
    absent, added = match(absent, added, previous)

    local by_label = {}
    for _, node in ipairs(added) do
        by_label[node.landmark.label] = node
    end
    for _, node in ipairs(gone) do
        self.removed[node.identity], self.doubtful[node.identity] = true, by_label[node.landmark.label]
        table.insert(absent, node)
    end
    new.absent = {}
    for _, node in ipairs(absent) do
        if (age[node] or 0) < retired.RELOADS then
            table.insert(new.absent, { node = node, versions = (age[node] or 0) + 1 })
        end
    end
    return previous
end

---A local is the one that the same functions captured before. Being the outermost one of its name
---settles a tie, and is enough by itself.
---@param old Outline
---@param new Outline
---@param previous table<Outline, Outline>
---@return table<integer, string> names By place.
local function known_locals(old, new, previous)
    local ballots, votes, seen = {}, {}, {}
    ---@param place integer
    ---@param name? string
    ---@param weight integer
    local function vote(place, name, weight)
        if name then
            local key = place .. " " .. name
            if not ballots[key] then
                ballots[key] = { place = place, name = name, weight = 0, order = #votes }
                table.insert(votes, ballots[key])
            end
            ballots[key].weight = ballots[key].weight + weight
        end
    end
    for _, child in ipairs(new.children) do
        for _, upvalue in ipairs(child.upvalues) do
            if upvalue.place then
                vote(upvalue.place, previous[child] and previous[child].captured[upvalue.name], 2)
                if upvalue.is_outermost and not seen[upvalue.place] then
                    seen[upvalue.place] = true
                    vote(upvalue.place, old.outermost[upvalue.name], 1)
                end
            end
        end
    end
    table.sort(votes, function(a, b)
        return a.weight > b.weight or a.weight == b.weight and a.order < b.order
    end)
    local names, taken = {}, {}
    for _, ballot in ipairs(votes) do
        if not names[ballot.place] and not taken[ballot.name] then
            names[ballot.place], taken[ballot.name] = ballot.name, true
        end
    end
    return names
end

---@param names? table<string, string>
---@return table<string, string>
local function copy(names)
    local copied = {}
    for word, name in pairs(names or {}) do
        copied[word] = name
    end
    return copied
end

---Notes what a function's locals are called, on top of what earlier versions noted.
---@param node Outline
local function remember_locals(node)
    node.outermost = copy(node.outermost)
    for _, child in ipairs(node.children) do
        child.captured = copy(child.captured)
        for index, upvalue in ipairs(child.upvalues) do
            if upvalue.place then
                child.captured[upvalue.name] = child.variables[index]
            end
            if upvalue.is_outermost then
                node.outermost[upvalue.name] = child.variables[index]
            end
        end
    end
end

---@param old? Outline
---@param new Outline
function Versions:inherit(old, new)
    local previous, known = {}, {}
    if old then
        remember_locals(old)
        new.identity, new.outermost, new.captured = old.identity, old.outermost, old.captured
        previous = self:match_children(old, new)
        known = known_locals(old, new, previous)
    end
    self.newest[new.identity] = new
    outline.name_variables(new, known)
    for _, child in ipairs(new.children) do
        self:inherit(previous[child], child)
    end
end

---Gives the functions and locals of a script's new version the identities of their old selves.
---@param old Outline
---@param new Outline
function Versions:compare(old, new)
    add_landmarks(old)
    add_landmarks(new)
    self:inherit(old, new)
end

return Versions
