local skynet = require "skynet"
local B = require "benchlib"

B.main(function()
    local t0 = B.clock()
    for _ = 1, B.n do assert(skynet.newservice "svc_big") end
    return B.rate("launch_big", B.n, t0)
end)
