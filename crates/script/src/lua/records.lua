-- Tells which table or function in a declared list is which in the new code's version of that list:
-- by being equal, then by name, then by resemblance, and last by position.

local Alignment = require("alignment")
local Graph = require("graph")
local heap = require("heap")
local landmarks = require("landmarks")
local lists = require("lists")

local records = {}

---How deep inside a record its differences from others are looked for.
local DEPTH = 3
---The share of its parts that a record with no name must keep, to be recognised after a move.
local LEAST_RESEMBLANCE = 0.5

---An object's fields, or the variables that are a function's own.
---@param object table|function
---@param from Rehearsal
---@return table
local function parts(object, from)
    if type(object) == "table" then
        return object
    end
    local values = {}
    for name, variable in pairs(from.graph:captures(object)) do
        if not from.graph.top_level[name] then
            values[string.match(name, "%S*")] = Graph.read(variable)
        end
    end
    return values
end

---A text that is the same for values that any two rehearsals have declared alike.
---@param value any
---@param from Rehearsal
---@param depth integer
---@return string
local function fingerprint(value, from, depth)
    if not from.made[value] then
        local is_plain = type(value) == "string" or type(value) == "number" or type(value) == "boolean"
        return is_plain and string.format("%q", value) or type(value)
    end
    local texts = {}
    for key, part in next, depth > 0 and parts(value, from) or {} do
        texts[#texts + 1] = fingerprint(key, from, 0) .. "=" .. fingerprint(part, from, depth - 1)
    end
    table.sort(texts)
    return (type(value) == "function" and "f" .. Graph.identity(value) or "") .. "{" .. table.concat(texts, ",") .. "}"
end

---An entry of a rehearsed list.
---@class Record
---@field kind integer|string Records of different kinds are never the same.
---@field parts table
---@field prints table<string, string> Each part's fingerprint, by its key's.
---@field whole string

---@param entry any
---@param from Rehearsal
---@return Record
local function record_of(entry, from)
    local record = { kind = type(entry), parts = {}, prints = {}, whole = fingerprint(entry, from, DEPTH) }
    if from.made[entry] then
        record.kind, record.parts = type(entry) == "table" and "record" or Graph.identity(entry), parts(entry, from)
        for key, part in next, record.parts do
            record.prints[fingerprint(key, from, 0)] = fingerprint(part, from, DEPTH - 1)
        end
    end
    return record
end

---A record may also be named by a string that it starts with.
local NAMES = table.move(landmarks.NAMING_FIELDS, 1, #landmarks.NAMING_FIELDS, 1, {})
table.insert(NAMES, 1)

---@param record Record
---@param field string|integer
---@return string?
local function name_in(record, field)
    local name = rawget(record.parts, field)
    if type(name) == "string" or type(name) == "number" and field ~= 1 then
        return record.kind .. " " .. field .. " " .. name
    end
end

---The share of their parts that two records have in common, or nil if they cannot be the same.
---@param old Record
---@param new Record
---@return number?
local function resemblance(old, new)
    for _, field in ipairs(NAMES) do
        local was, is = name_in(old, field), name_in(new, field)
        if was and is and was ~= is then
            return nil
        end
    end
    for key, part in next, old.parts do
        local other = rawget(new.parts, key)
        if Graph.is_closure(part) and Graph.is_closure(other) and Graph.identity(part) ~= Graph.identity(other) then
            return nil
        end
    end
    local shared, count = 0, 0
    for key, text in pairs(old.prints) do
        shared, count = shared + (new.prints[key] == text and 1 or 0), count + 1
    end
    return old.kind == new.kind and shared / math.max(count, 1) or nil
end

---Whether two values are declared alike, without the cost of their fingerprints.
---@param old any
---@param new any
---@param before Rehearsal
---@param after Rehearsal
---@param depth integer
---@return boolean
local function equal(old, new, before, after, depth)
    if not (before.made[old] and after.made[new]) or type(old) ~= type(new) then
        return heap.identical(old, new)
    elseif type(old) == "function" then
        return fingerprint(old, before, depth) == fingerprint(new, after, depth)
    elseif depth == 0 then
        return true
    end
    for key, part in next, old do
        if not equal(part, rawget(new, key), before, after, depth - 1) then
            return false
        end
    end
    for key in next, new do
        if rawget(old, key) == nil then
            return false
        end
    end
    return true
end

---@param all Record[]
---@return boolean
local function are_interchangeable(all)
    for _, record in ipairs(all) do
        if record.whole ~= all[1].whole then
            return false
        end
    end
    return true
end

---@param record Record
---@return string? name
local function name_of(record)
    for _, field in ipairs(NAMES) do
        local name = name_in(record, field)
        if name then
            return name
        end
    end
end

---@param olds Record[]
---@param news Record[]
---@return boolean
local function differ_only_in_numbers(olds, news)
    local shared
    for _, side in ipairs({ olds, news }) do
        for _, record in ipairs(side) do
            local shape = string.gsub(record.whole, "=[%d-][^,}]*", "=")
            shared = shared or shape
            if shape ~= shared or name_of(record) then
                return false
            end
        end
    end
    return true
end

---@type Likeness
local function kind(record)
    return record.kind
end

---@param olds Record[]
---@param news Record[]
---@return Alignment
local function align_records(olds, news)
    local alignment = Alignment.new(olds, news)
    alignment:in_order(function(record)
        return record.whole
    end)
    for _, field in ipairs(NAMES) do
        alignment:if_unique(function(record)
            return name_in(record, field)
        end)
    end
    alignment:by_score(function(old, new)
        local share = resemblance(old, new) or 0
        return share >= LEAST_RESEMBLANCE and share or 0
    end)
    -- Retuning makes one record's numbers another's by chance, as when every level's are doubled.
    if #olds == #news and #alignment:unmatched() > 0 and differ_only_in_numbers(olds, news) then
        alignment = Alignment.new(olds, news)
        alignment:in_order(kind)
    end
    alignment:by_position(kind, function(old, new)
        return 1 + (resemblance(old, new) or -1)
    end)
    -- Such as the rows of a grid that has grown both ways.
    local are_uniform = olds[1] and news[1] and are_interchangeable(olds) and are_interchangeable(news)
    if are_uniform and #olds > 1 and resemblance(olds[1], news[1]) then
        alignment:in_order(kind)
    end
    return alignment
end

---Where each entry of a list is in the new code's version of it, or false if it has gone.
---@param old table
---@param new table
---@param before Rehearsal
---@param after Rehearsal
---@return table<integer, integer|false>
function records.moves(old, new, before, after)
    local whole = Alignment.new(lists.entries(old), lists.entries(new))
    whole:by_ends(function(a, b)
        return equal(a, b, before, after, DEPTH)
    end)
    local old_places, new_places = whole:unmatched()
    local olds, news = {}, {}
    for index, place in ipairs(old_places) do
        olds[index] = record_of(whole.olds[place], before)
    end
    for index, place in ipairs(new_places) do
        news[index] = record_of(whole.news[place], after)
    end
    for from, to in pairs(align_records(olds, news).to_new) do
        whole:join(old_places[from], new_places[to])
    end
    for _, place in ipairs(old_places) do
        whole.to_new[place] = whole.to_new[place] or false
    end
    return whole.to_new
end

---What an entry would be known by if it left its list and came back.
---@param entry table|function
---@param from Rehearsal
---@return string
function records.label(entry, from)
    local record = record_of(entry, from)
    return "\0" .. (name_of(record) or record.whole)
end

return records
