local check, skynet, socket = require("check"), require("skynet.manager"), require("skynet.socket")
local socketchannel, wire = require("skynet.socketchannel"), require("wire")

-- Echoes lines: those that begin with a number after that long. "quit" closes.
local function echo_lines(id)
    local line = socket.readline(id)
    if not line or line == "quit" then
        return socket.close(id)
    end
    skynet.timeout(tonumber(line:match("^%d+")) or 0, function() socket.write(id, line .. "\n") end)
    return echo_lines(id)
end

local function read_line(stream)
    local line = stream:readline()
    return line ~= "bad", line, line:sub(-1) == ","
end

local function together(count, body)
    local done = 0
    for index = 1, count do
        skynet.fork(function()
            body(index)
            done = done + 1
        end)
    end
    check.soon(function() return done == count end)
end

check.case("answers in order reach their askers, after one auth for each connection", function()
    local auths = 0
    local channel = socketchannel.channel({
        host = wire.HOST,
        port = wire.serve(echo_lines),
        nodelay = true,
        auth = function(own) auths = auths + (own:request("auth\n", read_line) == "auth" and 1 or 0) end,
    })
    together(50, function(index) check.equal(channel:request("n" .. index .. "\n", read_line), "n" .. index) end)
    check.equal(channel:request("a,\n", read_line, { "b,\n", "c\n" }), { "a,", "b,", "c" })
    check.fails("bad", channel.request, channel, "bad\n", read_line)
    channel:request("later\n")
    check.equal({ channel:response(read_line), auths }, { "later", 1 })
    together(2, function()
        check.equal({ pcall(channel.request, channel, "quit\n", read_line) }, { false, socketchannel.error })
    end)
    check.equal({ channel:request("again\n", read_line), auths }, { "again", 2 })
    channel:close()
    assert(not pcall(channel.request, channel, "closed\n", read_line))
end)

check.case("answers by session may overtake each other, and a close fails the rest", function()
    local order = {}
    local channel = socketchannel.channel({
        host = wire.HOST,
        port = wire.serve(echo_lines),
        response = function(stream)
            local line = stream:readline()
            return tonumber(line), true, line
        end,
    })
    together(3, function(index)
        local delay = 40 - index * 10
        local answer = channel:request(delay .. "\n", delay)
        table.insert(order, answer)
    end)
    check.equal(order, { "10", "20", "30" })
    skynet.timeout(2, function() channel:close() end)
    assert(not pcall(channel.request, channel, "9000\n", 9000))
end)

check.case("a channel falls back on its backups, follows auth's move, and waits for a host", function()
    local dead, first, second = wire.free_port(), wire.serve(echo_lines), wire.serve(echo_lines)
    local channel = socketchannel.channel({
        host = wire.HOST,
        port = dead,
        backup = { { host = wire.HOST, port = first } },
        auth = function(own) return own.__port == first and own:changehost(wire.HOST, second) end,
    })
    check.equal({ channel:request("x\n", read_line), channel.__port }, { "x", second })
    channel = socketchannel.channel({ host = wire.HOST, port = dead })
    check.equal({ pcall(channel.connect, channel, true) }, { false, socketchannel.error })
    skynet.timeout(5, function() socket.start(socket.listen(wire.HOST, dead), function() end) end)
    check.equal(channel:connect(), true)
end)

check.case("a channel tells of overload, and of its end", function()
    local told, far = {}, nil
    local channel = socketchannel.channel({
        host = wire.HOST,
        port = wire.serve(function(id) far = id end),
        overload = function(is_overloaded) table.insert(told, is_overloaded) end,
    })
    channel:request(("x"):rep(16 << 20))
    check.soon(function() return far and told[1] end)
    socket.read(far, 16 << 20)
    check.soon(function() return #told == 2 end)
    check.equal(told, { true, false })
end)

check.start()
