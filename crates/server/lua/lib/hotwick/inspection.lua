-- The functions of `skynet` that look at and trace its coroutines.

local core = require("skynet.core")
local skynet = require("skynet")

local inspection = {}

local set_timer = skynet.timeout

-- Where each timer was set, after `trace_timeout(true)`.
---@type table<thread, string>
local timer_origins = setmetatable({}, { __mode = "k" })

---@param thread thread
---@return string
local function describe(thread)
    return timer_origins[thread] or debug.traceback(thread)
end

---With nothing, counts the waiting coroutines. Fills a table with their tracebacks, gives that of a
---session or of "init", or gives a coroutine's session.
---@param what? table|integer|thread|"init"
---@return (integer|string)?
function inspection.task(what)
    local waiting, count = core.waiting(), 0
    if math.type(what) then
        return waiting[what] and describe(waiting[what]) or "No session"
    end
    for session, thread in pairs(waiting) do
        count = count + 1
        if thread == what then
            return session
        elseif type(what) == "table" then
            what[("%s session: %d"):format(thread, session)] = describe(thread)
        elseif what == "init" and describe(thread):find("init_service", 1, true) then
            return describe(thread)
        end
    end
    return what == nil and count or nil
end

---The distinct tracebacks of waiting coroutines, each under its count and first sessions.
---@return table<string, string>
function inspection.uniqtask()
    local MOST_NAMED = 10
    local sessions, result = {}, {}
    for session, thread in pairs(core.waiting()) do
        local calls = describe(thread)
        sessions[calls] = sessions[calls] or {}
        table.insert(sessions[calls], session)
    end
    for calls, list in pairs(sessions) do
        table.sort(list)
        local named = table.concat(list, ",", 1, math.min(#list, MOST_NAMED)) .. (#list > MOST_NAMED and "..." or "")
        result[("%d\tsessions:[%s]\n"):format(#list, named)] = calls
    end
    return result
end

---@param thread thread|string The coroutine, or part of what `tostring` gives for it.
---@return thread?
function inspection.killthread(thread)
    if type(thread) == "thread" then
        return core.killthread(thread) and thread or nil
    end
    for _, waiting in pairs(core.waiting()) do
        if tostring(waiting):find(thread, 1, true) then
            return inspection.killthread(waiting)
        end
    end
end

---@param on boolean
function inspection.trace_timeout(on)
    skynet.timeout = not on and set_timer
        or function(delay, callback)
            local thread = set_timer(delay, function()
                timer_origins[coroutine.running()] = nil
                callback()
            end)
            timer_origins[thread] = debug.traceback(("TIMER %d+%d : "):format(skynet.now(), delay), 2)
            return thread
        end
end

---Logs each step of the running coroutine from now on, and of the requests that it makes.
---@param note? string
function inspection.trace(note)
    local tag = core.tracetag(true)
    if tag then
        core.trace(tag, note and "trace " .. note or "trace")
    end
end

---@param tag string
---@param address integer|string
---@param ... any The rest of `rawcall`'s arguments.
---@return lightuserdata, integer
function inspection.tracecall(tag, address, ...)
    core.trace(tag, "tracecall begin")
    core.send(address, skynet.PTYPE_TRACE, 0, tag)
    local message, size = skynet.rawcall(address, ...)
    core.trace(tag, "tracecall end")
    return message, size
end

---@param protocol string
---@param on? boolean Traces all of its requests, none, or with nil those that come traced.
function inspection.traceproto(protocol, on)
    assert(skynet._proto[protocol], "there is no such protocol").trace = on
end

return inspection
