-- A service of `skynet.service`. Its first message is its main function.

local skynet = require("skynet")

local name = ...

skynet.start(function()
    skynet.dispatch("lua", function(_, _, code, ...)
        skynet.dispatch("lua", function()
            error(("service %s has no skynet.dispatch"):format(name), 0)
        end)
        local start
        rawset(skynet, "start", function(given)
            start = given
        end)
        assert(load(code, "=" .. name))(...)
        if start then
            start()
        end
        skynet.ret()
    end)
end)
