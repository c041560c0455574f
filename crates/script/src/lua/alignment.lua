-- Works out which item of one list is which item of another. Callers try their surest ways first;
-- each way sees only the items that are still unmatched, and leaves alone those that it cannot tell.

---@class Alignment
---@field olds any[]
---@field news any[]
---@field to_new table<integer, integer> Places in `news`, by place in `olds`.
---@field to_old table<integer, integer>
local Alignment = {}
Alignment.__index = Alignment

---What two items must share to be matched. An item that gives nil is passed over.
---@alias Likeness fun(item: any): any

---How alike two items are. Zero forbids the match.
---@alias Score fun(old: any, new: any): number

---Scoring compares every pair, so it is not tried on more of them than this.
local MOST_SCORED_PAIRS = 10000

---@param olds any[]
---@param news any[]
---@return Alignment
function Alignment.new(olds, news)
    return setmetatable({ olds = olds, news = news, to_new = {}, to_old = {} }, Alignment)
end

---@param old integer
---@param new integer
function Alignment:join(old, new)
    self.to_new[old], self.to_old[new] = new, old
end

---@param items any[]
---@param likeness Likeness
---@param skipped table<integer, any>
---@return table<any, integer[]> places
local function group(items, likeness, skipped)
    local groups = {}
    for place, item in ipairs(items) do
        if not skipped[place] then
            local key = likeness(item)
            if key ~= nil then
                groups[key] = groups[key] or {}
                table.insert(groups[key], place)
            end
        end
    end
    return groups
end

---Matches the runs of equal items at the start and at the end.
---@param equal fun(old: any, new: any): boolean
function Alignment:by_ends(equal)
    local first, old, new = 1, #self.olds, #self.news
    while first <= old and first <= new and equal(self.olds[first], self.news[first]) do
        self:join(first, first)
        first = first + 1
    end
    while first <= old and first <= new and equal(self.olds[old], self.news[new]) do
        self:join(old, new)
        old, new = old - 1, new - 1
    end
end

---Matches items that are alike, the first with the first and so on.
---@param likeness Likeness
function Alignment:in_order(likeness)
    local news = group(self.news, likeness, self.to_old)
    for key, olds in pairs(group(self.olds, likeness, self.to_new)) do
        for index = 1, math.min(#olds, #(news[key] or {})) do
            self:join(olds[index], news[key][index])
        end
    end
end

---Matches two items that are alike if no other item, matched or not, is like them.
---@param likeness Likeness
function Alignment:if_unique(likeness)
    local all_news = group(self.news, likeness, {})
    for key, olds in pairs(group(self.olds, likeness, {})) do
        local news = all_news[key] or {}
        if #olds == 1 and #news == 1 and not self.to_new[olds[1]] and not self.to_old[news[1]] then
            self:join(olds[1], news[1])
        end
    end
end

---@param place integer
---@param others integer[]
---@param score fun(place: integer, other: integer): number
---@return integer? best The one other that scores highest.
local function favourite(place, others, score)
    local best, highest = nil, 0
    for _, other in ipairs(others) do
        local points = score(place, other)
        if points >= highest then
            best, highest = points > highest and other or nil, points
        end
    end
    return best
end

---@param olds integer[]
---@param news integer[]
---@param score Score
---@return table<integer, integer> to_new The pairs that each prefer the other to all the rest.
function Alignment:favourites(olds, news, score)
    local to_new = {}
    for _, old in ipairs(#olds * #news <= MOST_SCORED_PAIRS and olds or {}) do
        local new = favourite(old, news, function(place, other)
            return score(self.olds[place], self.news[other])
        end)
        local back = new and favourite(new, olds, function(place, other)
            return score(self.olds[other], self.news[place])
        end)
        to_new[old] = back == old and new or nil
    end
    return to_new
end

---@return boolean
local function anything()
    return true
end

---@return integer[] olds, integer[] news
function Alignment:unmatched()
    return group(self.olds, anything, self.to_new)[true] or {}, group(self.news, anything, self.to_old)[true] or {}
end

---@param score Score
function Alignment:by_score(score)
    local olds, news = self:unmatched()
    for old, new in pairs(self:favourites(olds, news, score)) do
        self:join(old, new)
    end
end

---The runs of unmatched places, by the matched items on either side.
---@param places integer[]
---@param anchor fun(place: integer): integer?
---@return table<string, integer[]>
local function gaps(places, anchor)
    local found, previous, run = {}, 0, {}
    for index = 1, #places + 1 do
        local following = index > #places and 0 or anchor(places[index])
        if not following then
            table.insert(run, places[index])
        elseif run[1] then
            found[previous .. " " .. following], run = run, {}
        end
        previous = following or previous
    end
    return found
end

---Among items that are alike, takes those between the same two matches to have been edited in place,
---if there are as many as before and `score` does not say that they have changed places.
---@param likeness Likeness
---@param score Score
function Alignment:by_position(likeness, score)
    local all_news = group(self.news, likeness, {})
    for key, old_places in pairs(group(self.olds, likeness, {})) do
        local new_gaps = gaps(all_news[key] or {}, function(place)
            return self.to_old[place]
        end)
        local old_gaps = gaps(old_places, function(place)
            return self.to_new[place] and place
        end)
        for between, olds in pairs(old_gaps) do
            local news = new_gaps[between] or {}
            local is_sure = #olds == #news
            local preferred = is_sure and self:favourites(olds, news, score) or {}
            for index, old in ipairs(olds) do
                is_sure = is_sure and (preferred[old] or news[index]) == news[index]
            end
            for index, old in ipairs(is_sure and olds or {}) do
                if score(self.olds[old], self.news[news[index]]) > 0 then
                    self:join(old, news[index])
                end
            end
        end
    end
end

return Alignment
