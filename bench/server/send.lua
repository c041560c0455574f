-- One-way sends in bursts of 1,000; a call after each burst bounds the mailbox.
local skynet = require "skynet"
local B = require "benchlib"

B.main(function()
    local echo = skynet.newservice "svc_echo"
    local t0 = B.clock()
    for i = 1, B.n do
        skynet.send(echo, "lua", "add", 1)
        if i % 1000 == 0 or i == B.n then assert(skynet.call(echo, "lua", "count") == i) end
    end
    return B.rate("send", B.n, t0)
end)
