-- Tables that top levels and the running game both add to, such as an event's listeners. Whichever
-- of them made the table, the author's entries come and go while the game's stay.

local heap = require("heap")
local lists = require("lists")

local registries = {}

---@param rehearsal Rehearsal
---@param object table
---@return table object
local function include(rehearsal, object)
    rehearsal.made[object] = "_G"
    table.insert(rehearsal.tables, object)
    return object
end

---Makes an old and a new version of each of the game's own tables that a rehearsal wrote to, so
---that it is merged as if it were declared.
---@param before Rehearsal
---@param after Rehearsal
function registries.include_drafts(before, after)
    for _, sides in ipairs({ { before, after }, { after, before } }) do
        for live in pairs(sides[1].drafts) do
            sides[2].drafts[live] = sides[2].drafts[live] or heap.clone(live, debug.getmetatable(live))
        end
    end
    for live, old in pairs(before.drafts) do
        local new, held = include(after, after.drafts[live]), lists.entries(live)
        local old_entries, new_entries = lists.entries(include(before, old)), lists.entries(new)
        -- Both found the game's copy of what the old code adds already there.
        if #old_entries > #held or #new_entries > #held then
            lists.replace(old, lists.added(held, old_entries))
            lists.replace(new, lists.added(held, new_entries))
        end
        for key, value in next, old do
            if before.made[value] and type(key) == "string" and rawequal(rawget(new, key), rawget(live, key)) then
                rawset(new, key, nil)
            end
        end
    end
end

---Whether a table lists declared objects, or has them as keys.
---@param value any
---@param from Rehearsal
---@return boolean
local function is_registry(value, from)
    for key, entry in next, from.made[value] and type(value) == "table" and value or {} do
        if from.made[key] or math.type(key) and from.made[entry] then
            return true
        end
    end
    return false
end

---@param merge Merge
---@param old table
---@return boolean
local function has_games_entries(merge, old)
    local own = {}
    for key, entry in next, old do
        own[merge:adopted(math.type(key) and entry or key)] = true
    end
    for key, entry in next, merge.live_of[old] do
        if not own[math.type(key) and entry or key] then
            return true
        end
    end
    return false
end

---@param merge Merge
---@param old table
---@param live table
---@param new table
local function share_fields(merge, old, live, new)
    local before, after = merge.before, merge.after
    for key, value in next, new do
        local held = after.made[value] and not merge.old_of[value] and type(key) == "string" and rawget(live, key)
        if type(held) == "table" and rawget(old, key) == nil and is_registry(value, after) then
            merge:link({}, held, value)
        end
    end
    for key, value in next, old do
        local is_dropped = merge.live_of[value] and not merge.new_of[value] and rawget(new, key) == nil
        if is_dropped and type(key) == "string" and is_registry(value, before) and has_games_entries(merge, value) then
            local emptied = include(after, heap.clone({}, debug.getmetatable(value)))
            rawset(new, key, emptied)
            merge:link(value, merge.live_of[value], emptied)
        end
    end
end

---Joins a newly declared registry to the one that the game has made in its place, and keeps one that
---is no longer declared if the game has entries in it.
---@param merge Merge
function registries.share(merge)
    for _, new in ipairs(merge.after.tables) do
        if merge.old_of[new] and merge.live_of[new] then
            share_fields(merge, merge.old_of[new], merge.live_of[new], new)
        end
    end
end

return registries
