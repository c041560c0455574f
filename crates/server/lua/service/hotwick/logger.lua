-- `.logger`, for games that send it text. `skynet.error` writes without it.

local core = require("skynet.core")
local skynet = require("skynet")

skynet.register_protocol({
    name = "text",
    id = skynet.PTYPE_TEXT,
    unpack = skynet.tostring,
    dispatch = function(_, source, text)
        core.log(source, text)
    end,
})
skynet.register_protocol({
    name = "system",
    id = skynet.PTYPE_SYSTEM,
    unpack = skynet.tostring,
    dispatch = core.reopen_log,
})

skynet.start(function() end)
