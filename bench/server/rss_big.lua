-- As rss, but each service loads 5,000 lines of Lua.
local skynet = require "skynet"
local B = require "benchlib"

B.main(function()
    local before = B.rss()
    for i = 1, B.n do
        assert(skynet.call(skynet.newservice "svc_big", "lua", "echo", i) == i)
    end
    return "rss_big", (B.rss() - before) / B.n, "KiB/service"
end)
