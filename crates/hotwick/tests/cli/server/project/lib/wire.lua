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

-- A reading function that gives `bytes` in pieces of random sizes, and then raises "the end".
function wire.dribble(bytes, most)
    local position = 1
    return function(size)
        size = size or math.random(most)
        position = position <= #bytes and position + size or error("the end", 0)
        return bytes:sub(position - size, position - 1)
    end
end

-- The same bytes, but for one.
function wire.damage(bytes)
    local position = math.random(#bytes)
    return bytes:sub(1, position - 1) .. wire.random_bytes(math.random(0, 2)) .. bytes:sub(position + 1)
end

-- Packets with their sizes in front.
function wire.send(id, packet)
    socket.write(id, (">s2"):pack(packet))
end

function wire.receive(id)
    local header = socket.read(id, 2)
    return header and socket.read(id, socket.header(header))
end

-- Writes the files that a TLS server uses by default, for 127.0.0.1 alone.
function wire.make_certificate()
    assert(os.execute("openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test \z
        -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE \z
        -keyout server-key.pem -out server-cert.pem 2>openssl.log"))
end

return wire
