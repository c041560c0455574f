-- 10,000 timers pending at all times; each re-arms itself for 1..5 centiseconds.
local skynet = require "skynet"
local B = require "benchlib"

B.main(function()
    local armed, fired, token = 0, 0, {}
    local function tick()
        fired = fired + 1
        if armed < B.n then
            armed = armed + 1
            skynet.timeout(armed % 5 + 1, tick)
        elseif fired == B.n then
            skynet.wakeup(token)
        end
    end
    local t0 = B.clock()
    while armed < math.min(10000, B.n) do
        armed = armed + 1
        skynet.timeout(armed % 5 + 1, tick)
    end
    skynet.wait(token)
    return B.rate("timers", B.n, t0)
end)
