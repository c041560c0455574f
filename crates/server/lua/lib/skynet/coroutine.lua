-- Lua's `coroutine`, for coroutines that call, sleep or wait. Such a wait is passed outwards to the
-- scheduler, and only `yield` stops at the matching `resume`.

local plain = coroutine

local wrapped = { isyieldable = plain.isyieldable, running = plain.running }

-- Comes first in what `wrapped.yield` yields.
local OWN_YIELD = {}

---@class skynet.Coroutine
---@field root? thread The scheduler's coroutine that it last ran in.
---@field is_blocked? boolean

---@type table<thread, skynet.Coroutine>
local made = setmetatable({}, { __mode = "k" })

---@param body function
---@return thread
function wrapped.create(body)
    local thread = plain.create(body)
    made[thread] = {}
    return thread
end

---@param ... any
---@return any ...
function wrapped.yield(...)
    return plain.yield(OWN_YIELD, ...)
end

---The scheduler's coroutine that runs `thread`, and whether that is `thread` itself.
---@param thread? thread
---@return thread?, boolean
function wrapped.thread(thread)
    thread = thread or plain.running()
    if made[thread] then
        return made[thread].root, false
    end
    return thread, true
end

local settle

---@param thread thread
---@param ... any
---@return boolean, any ...
local function go_on(thread, ...)
    made[thread].is_blocked = false
    return settle(thread, plain.resume(thread, ...))
end

---Takes what `resume` has given.
---@param thread thread
---@param ok boolean
---@param ... any
---@return boolean, any ...
function settle(thread, ok, ...)
    if not ok or plain.status(thread) == "dead" then
        made[thread] = nil
        return ok, ...
    elseif ... == OWN_YIELD then
        return true, select(2, ...)
    end
    made[thread].is_blocked = true
    return go_on(thread, plain.yield(...))
end

---@param thread thread
---@param ... any
---@return boolean, any ...
function wrapped.resume(thread, ...)
    local status = wrapped.status(thread)
    if status == "blocked" then
        return false, "cannot resume a coroutine that is waiting in skynet"
    elseif status ~= "suspended" then
        return plain.resume(thread) -- For its refusal.
    elseif not made[thread] then
        return false, "cannot resume a coroutine that skynet.coroutine did not create"
    end
    made[thread].root = wrapped.thread()
    return go_on(thread, ...)
end

---@param thread thread
---@return "running"|"suspended"|"normal"|"dead"|"blocked"
function wrapped.status(thread)
    local status = plain.status(thread)
    return status == "suspended" and made[thread] and made[thread].is_blocked and "blocked" or status
end

wrapped.close = plain.close

local function unwrap(ok, ...)
    return ok or error((...), 0), ...
end

---@param body function
---@return function
function wrapped.wrap(body)
    local thread = wrapped.create(body)
    return function(...)
        return select(2, unwrap(wrapped.resume(thread, ...)))
    end
end

return wrapped
