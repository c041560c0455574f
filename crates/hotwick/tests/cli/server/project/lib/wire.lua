-- Connections for the network's cases.

local socket = require("skynet.socket")
local skynet = require("skynet")

local wire = { HOST = "127.0.0.1" }

-- Listens, and gives the port. `serve` gets each connection, started.
function wire.serve(serve, host)
    local listener, _, port = socket.listen(host or wire.HOST, 0)
    socket.start(listener, function(id, peer)
        socket.start(id)
        serve(id, peer)
    end)
    return port, listener
end

function wire.open(port)
    return assert(socket.open(wire.HOST, port))
end

-- The two ends of a connection.
function wire.pair()
    local accepted
    local port, listener = wire.serve(function(id) accepted = id end)
    local opened = wire.open(port)
    while not accepted do
        skynet.yield()
    end
    socket.close(listener)
    return opened, accepted
end

-- A port that was free a moment ago.
function wire.free_port()
    local listener, _, port = socket.listen(wire.HOST, 0)
    socket.close(listener)
    return port
end

function wire.stat(id)
    for _, stat in ipairs(socket.netstat()) do
        if stat.id == id then
            return stat
        end
    end
end

function wire.random_bytes(size)
    local bytes = {}
    for index = 1, size do
        bytes[index] = string.char(math.random(0, 255))
    end
    return table.concat(bytes)
end

return wire
