local skynet = require "skynet"
local socket = require "skynet.socket"

skynet.start(function()
    local id, _, port = socket.listen("127.0.0.1", 0, 128)
    socket.start(id, function(fd)
        socket.start(fd)
        while true do
            local data = socket.read(fd)
            if not data then return socket.close(fd) end
            socket.write(fd, data)
        end
    end)
    skynet.dispatch("lua", function() skynet.retpack(port) end)
end)
