-- 500 coroutines call 100 services at once, each with a chat line of its own.
local skynet = require "skynet"
local B = require "benchlib"

B.main(function()
    local services, each = {}, B.n // 500
    for i = 1, 100 do services[i] = skynet.newservice "svc_echo" end
    local t0 = B.clock()
    B.parallel(500, function(i)
        local line = ("player %d says: "):format(i) .. ("ha"):rep(i % 60)
        for turn = 1, each do
            assert(skynet.call(services[(i + turn) % 100 + 1], "lua", "echo", line, turn) == line)
        end
    end)
    return B.rate("fan_out", each * 500, t0)
end)
