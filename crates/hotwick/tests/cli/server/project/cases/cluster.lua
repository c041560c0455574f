-- The bytes here are those that skynet sends and takes: the first two cases pass on it too.

local check, skynet, socket = require("check"), require("skynet.manager"), require("skynet.socket")
local cluster, wire = require("skynet.cluster"), require("wire")

-- Packed, these are `"hi"`, and 32771 bytes.
local HI, LONG = "\x14hi", ("x"):rep(32768)
local PACKED_LONG = "\x15\x00\x80" .. LONG
local ECHO = "\x24echo"

local own_port

-- A node that the case plays itself. Gives a function that waits for its connection.
local function pretend(node)
    local accepted
    cluster.reload({ [node] = "127.0.0.1:" .. wire.serve(function(id) accepted = id end) })
    return function()
        check.soon(function() return accepted end)
        return accepted
    end
end

local function expect(id, ...)
    for _, frame in ipairs({ ... }) do
        check.equal(wire.receive(id), frame)
    end
end

local function call_later(...)
    local result
    skynet.fork(function(...) result = { pcall(cluster.call, ...) } end, ...)
    return function()
        check.soon(function() return result end)
        return result
    end
end

check.case("requests go out as skynet's, and its answers are read", function()
    local connection = pretend("pinned")
    local result = call_later("pinned", 0x01020304, "hi")
    local id = connection()
    expect(id, "\0\4\3\2\1\1\0\0\0" .. HI)
    wire.send(id, "\1\0\0\0\1" .. HI)
    check.equal(result(), { true, "hi" })
    result = call_later("pinned", "@db", LONG)
    expect(id, "\x81\3@db\2\0\0\0\3\x80\0\0", "\2\2\0\0\0" .. PACKED_LONG:sub(1, 32768), "\3\2\0\0\0xxx")
    wire.send(id, "\2\0\0\0\2\3\x80\0\0")
    wire.send(id, "\2\0\0\0\3" .. PACKED_LONG:sub(1, 32768))
    wire.send(id, "\2\0\0\0\4xxx")
    check.equal(result(), { true, LONG })
    result = call_later("pinned", ".db")
    expect(id, "\x80\3.db\3\0\0\0")
    wire.send(id, "\3\0\0\0\0no")
    check.equal(result()[1], false)
    cluster.send("pinned", 5, LONG)
    expect(id, "\x41\5\0\0\0\4\0\0\0\3\x80\0\0", "\2\4\0\0\0" .. PACKED_LONG:sub(1, 32768), "\3\4\0\0\0xxx")
    cluster.send("pinned", "@db", "hi")
    expect(id, "\x80\3@db\0\0\0\0" .. HI)
end)

check.case("skynet's requests are read, and answered as it would", function()
    own_port = wire.free_port()
    cluster.reload({ own = "127.0.0.1:" .. own_port })
    cluster.open("own")
    local echo, id = check.service(), wire.open(own_port)
    cluster.register("echo", echo)
    wire.send(id, "\0" .. ("<I4"):pack(echo) .. "\7\0\0\0" .. ECHO .. HI)
    expect(id, "\7\0\0\0\1" .. HI)
    wire.send(id, "\0\0\0\0\0\8\0\0\0" .. ECHO)
    expect(id, "\8\0\0\0\1" .. skynet.packstring(echo))
    wire.send(id, "\0\0\0\0\0\9\0\0\0\4")
    expect(id, "\9\0\0\0\0name not found")
    wire.send(id, "\4tag")
    wire.send(id, "\x81\5@echo\1\1\0\0\8\x80\0\0")
    wire.send(id, "\2\1\1\0\0" .. (ECHO .. PACKED_LONG):sub(1, 32768))
    wire.send(id, "\3\1\1\0\0xxxxxxxx")
    expect(id, "\1\1\0\0\2\3\x80\0\0", "\1\1\0\0\3" .. PACKED_LONG:sub(1, 32768), "\1\1\0\0\4xxx")
end)

check.case("calls, sends, proxies and names work, in order and at any size", function()
    local counter = check.service(function()
        local seen = {}
        function _G.commands.add(number) seen[#seen + 1] = number end
        function _G.commands.seen() skynet.retpack(table.concat(seen)) end
    end)
    cluster.register("counter", counter)
    cluster.reload({ fresh = "localhost:" .. own_port })
    for number = 1, 9 do
        cluster.send("fresh", "@counter", "add", number)
    end
    check.equal(cluster.call("fresh", cluster.query("own", "counter"), "seen"), "123456789")
    for _, size in ipairs({ 32759, 32760, 32764, 32765, 32766, 65533, 5 << 20 }) do
        assert(cluster.call("own", "@echo", "echo", ("y"):rep(size)) == ("y"):rep(size))
    end
    skynet.send(cluster.proxy("own@counter"), "lua", "add", 0)
    check.equal(skynet.call(cluster.proxy("own", "@counter"), "lua", "seen"), "1234567890")
    check.equal(skynet.call(cluster.proxy("own", counter), "lua", "echo", { 1 }), { 1 })
    cluster.unregister("counter")
    check.fails("name not found", cluster.query, "own", "counter")
    check.fails("Invalid name @counter", cluster.call, "own", "@counter")
    check.fails("node own: call failed", cluster.call, "own", counter, "no such command")
    check.fails("is no address", cluster.call, "own", "")
    check.fails("give host:port", cluster.reload, { wrong = "nowhere" })
    check.equal(cluster.open(0), "127.0.0.1")
end)

check.case("a snax service is found and called on another node", function()
    require("skynet.snax").uniqueservice("teller")
    local teller = cluster.snax("own", "teller")
    teller.post.add(5)
    check.equal(teller.req.total(), 5)
end)

check.case("a call to a node that is dead, closes or falls silent fails, and a slow one does not", function()
    cluster.reload({ dead = "127.0.0.1:" .. wire.free_port() })
    check.fails("node dead: Connection refused", cluster.call, "dead", 1)
    cluster.send("dead", 1)
    local connection = pretend("closing")
    local closing = call_later("closing", 1)
    wire.receive(connection())
    socket.close(connection())
    assert(closing()[2]:find("the connection closed"))
    pretend("silent")
    local silent, unknown = call_later("silent", 1), call_later("unknown", 1)
    check.equal(cluster.call("own", "@echo", "run", string.dump(function() return skynet.sleep(450) or 1 end)), 1)
    assert(silent()[2]:find("silent for 3 seconds") and unknown()[2]:find("no address"))
end)

check.case("a call waits for a node's address, unless the cluster says not to", function()
    local late, never = call_later("late", "@echo", "echo", 1), call_later("never", 1)
    skynet.sleep(5)
    cluster.reload({ late = "127.0.0.1:" .. own_port, __nowaiting = true })
    check.equal(late(), { true, 1 })
    assert(never()[2]:find("absent"))
    cluster.reload({ late = false })
    check.fails("marked as down", cluster.call, "late", 1)
end)

check.case("frames come back as they were packed, and damaged ones stay within the limit", function()
    math.randomseed(3)
    local frames = require("hotwick.cluster.frames")
    local function read(make_reader, is_damaged, first, more)
        local take, result = make_reader(1 << 17), nil
        for _, frame in ipairs({ first, table.unpack(more or {}) }) do
            frame = (">s2"):unpack(frame)
            result = { take(is_damaged and wire.damage(frame:sub(1, 16)) .. frame:sub(17) or frame) }
        end
        return result
    end
    for session = 1, 300 do
        local message = wire.random_bytes(8):rep(12300):sub(1, math.random(0, 2) * 32768 + math.random(0, 2))
        local address, is_one_way = session % 2 == 0 and session or "@" .. session, session % 3 == 0
        local request = read(frames.request_reader, false, frames.request(address, session, message, is_one_way))[1]
        assert(request.address == address and request.message == message)
        check.equal(request.session, is_one_way and 0 or session)
        local answer = read(frames.answer_reader, false, frames.answer(session, true, message))
        assert(answer[1] == session and answer[2] and answer[3] == message)
        local ok, damaged = pcall(read, frames.request_reader, true, frames.request(address, session, message))
        assert(not ok or not damaged[1] or #damaged[1].message <= 1 << 17)
    end
    local id = wire.open(own_port)
    wire.send(id, "\1\1\0\0\0\1\0\0\0\xff\xff\xff\x7f")
    check.equal(socket.read(id), false)
end)

check.start()
