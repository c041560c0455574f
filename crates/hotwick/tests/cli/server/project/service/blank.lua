-- See `check.service`.

local skynet = require("skynet.manager")

_G.commands = { echo = skynet.retpack }

function _G.commands.run(code, ...)
    local body, upvalues = assert(load(code)), { _ENV = _G, skynet = skynet, check = require("check") }
    for index = 1, debug.getinfo(body, "u").nups do
        debug.setupvalue(body, index, upvalues[debug.getupvalue(body, index)])
    end
    skynet.retpack(body(...))
end

skynet.start(function()
    skynet.dispatch("lua", function(_, _, command, ...)
        _G.commands[command](...)
    end)
end)
