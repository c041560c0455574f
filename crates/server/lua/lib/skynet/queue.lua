-- Critical sections: `local lock = queue()`, and then `lock(body, ...)` runs one body at a time.

---@class skynet
local skynet = require("skynet")

---A coroutine that holds the lock may take it again. The others get it in the order that they asked.
---@return fun(body: function, ...: any): ...
function skynet.queue()
    ---@class skynet.Turn
    ---@field after? skynet.Turn
    ---@field is_over? boolean
    ---@field is_granted? boolean

    ---@type thread?, skynet.Turn?, skynet.Turn?
    local holder, current, last

    -- Closing a turn passes the lock on, however its coroutine ends: by return, error or `killthread`.
    local turns = {}
    function turns.__close(turn)
        turn.is_over = true
        while current and current.is_over do
            holder, current = nil, current.after
        end
        if not current then
            last = nil
        elseif not current.is_granted then
            current.is_granted = true
            skynet.wakeup(current)
        end
    end

    local function results(ok, ...)
        if not ok then
            error((...), 0)
        end
        return ...
    end

    return function(body, ...)
        local thread = coroutine.running()
        if thread == holder then
            return body(...)
        end
        local turn <close> = setmetatable({ is_granted = not current }, turns)
        if last then
            last.after, last = turn, turn
            skynet.wait(turn)
        else
            current, last = turn, turn
        end
        holder = thread
        return results(xpcall(body, debug.traceback, ...))
    end
end

return skynet.queue
