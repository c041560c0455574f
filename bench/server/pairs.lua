-- Two clients, each calling an echo service of its own.
local skynet = require "skynet"
local B = require "benchlib"

B.main(function()
    local clients = { skynet.newservice "svc_client", skynet.newservice "svc_client" }
    local t0 = B.clock()
    B.parallel(2, function(i) skynet.call(clients[i], "lua", B.n // 2) end)
    return B.rate("pairs", B.n, t0)
end)
