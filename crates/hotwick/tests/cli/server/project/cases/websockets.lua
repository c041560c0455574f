local check, socket, wire = require("check"), require("skynet.socket"), require("wire")
local websocket = require("http.websocket")

-- The key and the masked "Hello" are RFC 6455's examples.
local REQUEST = "GET /room HTTP/1.1\r\nHost: h\r\nUpgrade: websocket\r\nConnection: keep-alive, Upgrade\r\n\z
    Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\nSec-WebSocket-Version: 13\r\n\r\n"
local HELLO = "\x81\x85\x37\xfa\x21\x3d\x7f\x9f\x4d\x51\x58"

local told = {}

local handler = {
    message = function(id, payload, kind)
        if payload == "leave" then
            return websocket.close(id, 4000, "bye")
        end
        websocket.write(id, payload, kind)
    end,
    handshake = function(_, header, target) told = { target = target, token = header.token } end,
    ping = function() told.ping = true end,
    close = function(_, ...) told.close = { ... } end,
    error = function(_, failure) told.error = tostring(failure) end,
}

local function listen(scheme)
    local listener, _, port = socket.listen(wire.HOST, 0)
    socket.start(listener, function(id, peer) assert(websocket.accept(id, handler, scheme, peer)) end)
    return port
end

local function open_raw(port, frames)
    local id = wire.open(port)
    socket.write(id, REQUEST .. frames)
    assert(socket.readline(id, "\r\n\r\n"):find("Sec-WebSocket-Accept: s3pPLMBiTxaQ9kYGzzhZRbK+xOo=", 1, true))
    return id
end

check.case("messages of each size go both ways, with and without TLS", function()
    wire.make_certificate()
    for _, scheme in ipairs({ "ws", "wss" }) do
        local url = ("%s://127.0.0.1:%d/a?b"):format(scheme, listen(scheme))
        local id = websocket.connect(url, { token = "t" })
        websocket.ping(id)
        for _, size in ipairs({ 0, 125, 126, 65535, 65536, 256 << 10 }) do
            websocket.write(id, ("\xff"):rep(size), "binary")
            assert(websocket.read(id) == ("\xff"):rep(size))
        end
        websocket.close(id, 1000, "done")
        check.soon(function() return told.close end)
        check.equal(told, { target = "/a?b", token = "t", ping = true, close = { 1000, "done" } })
        id = websocket.connect(url)
        websocket.write(id, "leave")
        check.equal({ { websocket.read(id) }, websocket.is_close(id) }, { { false, "\x0f\xa0bye" }, true })
        check.fails("line break", websocket.connect, url, { token = "a\r\nb: c" })
    end
end)

check.case("the standard's own frames are answered, with a ping between a message's parts", function()
    local id = open_raw(listen("ws"), HELLO .. "\x01\x03Hel\x89\x01p\x80\x02lo\x88\x02\x03\xe8")
    check.equal(socket.readall(id), "\x81\x05Hello\x8a\x01p\x81\x05Hello\x88\x02\x03\xe8")
end)

check.case("a peer's mistake closes the connection with the right status", function()
    local port = listen("ws")
    for frames, status in pairs({
        ["\x83\x00"] = 1002,
        ["\xc1\x00"] = 1002,
        ["\x80\x00"] = 1002,
        ["\x01\x00\x81\x00"] = 1002,
        ["\x09\x00"] = 1002,
        ["\x82\x7f\xff\0\0\0\0\0\0\0"] = 1002,
        ["\x82\x7f\0\0\0\0\0\4\0\1"] = 1009,
        ["\x02\x01x\x80\x7f\0\0\0\0\0\4\0\0"] = 1009,
    }) do
        check.equal(socket.readall(open_raw(port, frames)), (">BBI2"):pack(0x88, 2, status))
        check.soon(function() return told.error end)
    end
    check.equal(require("http.httpc").get("127.0.0.1:" .. port, "/"), 426)
end)

check.case("a request that httpd has read can be upgraded", function()
    local port = wire.serve(function(id, peer)
        local _, url, method, header = require("http.httpd").read_request(require("http.sockethelper").readfunc(id))
        websocket.accept(id, handler, "ws", peer, { upgrade = { url = url, method = method, header = header } })
    end)
    local id = open_raw(port, "")
    socket.write(id, HELLO)
    check.equal(socket.read(id, 7), "\x81\x05Hello")
end)

check.case("frames are read the same however they are cut, and damage stays within the limit", function()
    math.randomseed(5)
    local frames, reader = require("hotwick.http.websocket_frames"), require("hotwick.http.reader")
    for round = 1, 500 do
        local payload = wire.random_bytes(math.random(0, 200))
        local packed = frames.pack("binary", payload, round % 2 == 0 and wire.random_bytes(4) or nil)
        local next_frame = frames.reader(reader.new(wire.dribble(packed:rep(2), 300)), 200)
        check.equal({ { next_frame() }, { next_frame() } }, { { "binary", payload }, { "binary", payload } })
        local damaged = wire.dribble(wire.damage(packed:sub(1, 4)) .. packed:sub(5), 300)
        local ok, kind, got = pcall(frames.reader(reader.new(damaged), 200))
        assert(ok and #got <= 200 or kind == "the end", kind)
    end
end)

check.start()
