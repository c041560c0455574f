-- One token goes round 1,000 services; counts hops.
local skynet = require "skynet"
local B = require "benchlib"

B.main(function()
    local s, token = {}, {}
    for i = 1, 1000 do s[i] = skynet.newservice "svc_ring" end
    for i = 1, 1000 do skynet.call(s[i], "lua", "link", s[i % 1000 + 1], skynet.self()) end
    skynet.dispatch("lua", function() skynet.wakeup(token) end)
    local t0 = B.clock()
    skynet.send(s[1], "lua", "hop", B.n)
    skynet.wait(token)
    return B.rate("ring", B.n, t0)
end)
