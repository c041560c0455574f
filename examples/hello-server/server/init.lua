-- The first service. It gives each connection to a service of its own.

local skynet = require("skynet")
local socket = require("skynet.socket")

skynet.start(function()
    local listener, host, port = socket.listen("127.0.0.1", tonumber(skynet.getenv("port")))
    socket.start(listener, function(connection)
        skynet.newservice("greeter", connection)
    end)
    skynet.error(("Listening on %s:%d"):format(host, port))
end)
