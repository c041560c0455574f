-- Forks that each wake the coroutine that made them.
local skynet = require "skynet"
local B = require "benchlib"

B.main(function()
    local token, t0 = {}, B.clock()
    for _ = 1, B.n do
        skynet.fork(skynet.wakeup, token)
        skynet.wait(token)
    end
    return B.rate("wakeups", B.n, t0)
end)
