local skynet = require "skynet"
local B = require "benchlib"

B.main(function()
    local echo = skynet.newservice "svc_echo"
    local t0 = B.clock()
    for i = 1, B.n do
        assert(skynet.call(echo, "lua", "echo", i, "hello") == i)
    end
    return B.rate("call_small", B.n, t0)
end)
