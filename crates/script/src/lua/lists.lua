-- Lists are compared by what their entries are, not by where they are, since authors and games both
-- insert, remove and reorder them.

local Alignment = require("alignment")
local heap = require("heap")

local lists = {}

---@param list table
---@return any[] entries Those before the first nil.
function lists.entries(list)
    local entries = {}
    while rawget(list, #entries + 1) ~= nil do
        entries[#entries + 1] = rawget(list, #entries + 1)
    end
    return entries
end

---@param list table
---@param entries any[]
function lists.replace(list, entries)
    for index = 1, math.max(#lists.entries(list), #entries) do
        rawset(list, index, entries[index])
    end
end

---@param value any
---@return boolean
local function is_object(value)
    return type(value) == "table" or type(value) == "function"
end

---@type Likeness
local function itself(value)
    return value ~= value and "\0nan" or value
end

---@param olds any[]
---@param news any[]
---@return Alignment
local function same_values(olds, news)
    local alignment = Alignment.new(olds, news)
    alignment:by_ends(heap.identical)
    alignment:in_order(itself)
    return alignment
end

---The entries that `after` has and `before` has not.
---@param before any[]
---@param after any[]
---@return any[]
function lists.added(before, after)
    local _, added = same_values(before, after):unmatched()
    for index, place in ipairs(added) do
        added[index] = after[place]
    end
    return added
end

---@param entries any[]
---@return boolean
local function is_vector(entries)
    for _, entry in ipairs(entries) do
        if type(entry) ~= "number" and type(entry) ~= "boolean" then
            return false
        end
    end
    return true
end

---Which entry became which, whether it moved or, if it is a plain value, was overwritten.
---@param olds any[]
---@param news any[]
---@return Alignment
local function follow_edits(olds, news)
    local alignment = same_values(olds, news)
    if #olds == #news and #alignment:unmatched() > 0 and is_vector(olds) then
        -- Coordinates and counters are equal by chance, so their places count for more.
        alignment = Alignment.new(olds, news)
        for index = 1, #olds do
            alignment:join(index, index)
        end
    end
    alignment:by_position(is_object, function(old)
        return is_object(old) and 0 or 1
    end)
    return alignment
end

---The author's edits to a list, made to the game's version of it. Objects must be the game's own.
---@param old any[]
---@param live any[]
---@param new any[]
---@return any[]
function lists.merge(old, live, new)
    local author, game = follow_edits(old, new), follow_edits(old, live)

    -- The entries that all three have take the author's order, unless the game has made its own.
    local kept, is_in_order = {}, true
    for place = 1, #live do
        local was = game.to_old[place]
        if author.to_new[was] then
            is_in_order = is_in_order and was > (kept[#kept] or 0)
            kept[#kept + 1] = was
        end
    end
    if is_in_order then
        table.sort(kept, function(a, b)
            return author.to_new[a] < author.to_new[b]
        end)
    end

    local games_own, waiting, inserted = {}, {}, {}
    for place, entry in ipairs(live) do
        if not game.to_old[place] and type(entry) ~= "number" then
            games_own[entry] = true
        end
    end
    for place, entry in ipairs(new) do
        local was = author.to_old[place]
        if not was and not games_own[entry] then
            waiting[#waiting + 1] = entry
        elseif game.to_new[was] and waiting[1] ~= nil then
            inserted[was], waiting = waiting, {}
        end
    end

    local merged, taken = {}, 0
    for place, entry in ipairs(live) do
        if not game.to_old[place] then
            merged[#merged + 1] = entry
        elseif author.to_new[game.to_old[place]] then
            taken = taken + 1
            local was = kept[taken]
            table.move(inserted[was] or {}, 1, #(inserted[was] or {}), #merged + 1, merged)
            local now = live[game.to_new[was]]
            if heap.identical(old[was], now) then
                now = new[author.to_new[was]]
            end
            merged[#merged + 1] = now
        end
    end
    return table.move(waiting, 1, #waiting, #merged + 1, merged)
end

return lists
