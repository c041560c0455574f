-- Calls one method of every started behaviour. A loop in Lua is far cheaper than a call from Rust for each.

local traceback, xpcall = debug.traceback, xpcall

---@class Roster
---@field [integer] table Behaviours, in order of creation.
---@field ended table<table, true>

---@param behaviour table
---@param name string
---@param dt number
local function call(behaviour, name, dt)
    local method = behaviour[name]
    if method then
        method(behaviour, dt)
    end
end

---@param failure any
---@return string
local function traced(failure)
    return traceback(tostring(failure), 2)
end

---@param roster Roster
---@param name string
---@param dt number
---@return any[]? errors
local function call_all(roster, name, dt)
    local ended, count, kept, errors = roster.ended, #roster, 0, nil
    for index = 1, count do
        local behaviour = roster[index]
        if not ended[behaviour] then
            kept = kept + 1
            roster[kept] = behaviour
            local ok, failure = xpcall(call, traced, behaviour, name, dt)
            if not ok then
                errors = errors or {}
                errors[#errors + 1] = tostring(failure)
            end
        end
    end
    table.move({}, 1, count - kept, kept + 1, roster)
    return errors
end

return { ended = setmetatable({}, { __mode = "k" }) }, call_all
