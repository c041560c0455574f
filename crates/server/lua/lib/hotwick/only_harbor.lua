-- The service `.cslave`, for a project's own bootstrap or `skynet.harbor` that expects one.

local harbor = require("skynet.harbor")
local skynet = require("skynet")

local commands = {
    REGISTER = harbor.globalname,
    QUERYNAME = harbor.queryname,
    LINK = harbor.link,
    LINKMASTER = harbor.linkmaster,
    CONNECT = harbor.connect,
}

return function()
    skynet.dispatch("lua", function(_, _, name, ...)
        skynet.retpack(commands[name](...))
    end)
end
