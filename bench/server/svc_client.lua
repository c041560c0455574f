local skynet = require "skynet"

skynet.start(function()
    local echo = skynet.newservice "svc_echo"
    skynet.dispatch("lua", function(_, _, count)
        for i = 1, count do
            assert(skynet.call(echo, "lua", "echo", i, "hello") == i)
        end
        skynet.retpack()
    end)
end)
