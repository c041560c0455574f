-- Resident memory per idle service that has answered one call. No forced GC.
local skynet = require "skynet"
local B = require "benchlib"

B.main(function()
    local before = B.rss()
    for i = 1, B.n do
        assert(skynet.call(skynet.newservice "svc_echo", "lua", "echo", i) == i)
    end
    return "rss", (B.rss() - before) / B.n, "KiB/service"
end)
