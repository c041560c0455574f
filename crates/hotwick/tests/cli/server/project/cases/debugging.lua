local check, edits, skynet = require("check"), require("edits"), require("skynet.manager")
local socket, wire = require("skynet.socket"), require("wire")

local port, connection, call, address, written

-- The lines of the answer, and whether it ended with <CMD OK>.
local function ask(line, ...)
    socket.write(connection, line:format(...) .. "\r\n")
    local lines = {}
    repeat
        lines[#lines + 1] = assert(socket.readline(connection))
    until lines[#lines]:find("^<CMD ")
    local is_ok = table.remove(lines) == "<CMD OK>"
    return table.concat(lines, "\n"), is_ok
end

local function answers(pattern, ...)
    local text, is_ok = ask(...)
    assert(is_ok and text:find(pattern), text)
    return text:match(pattern)
end

local function refuses(cause, ...)
    local text, is_ok = ask(...)
    assert(not is_ok and text:find(cause, 1, true), text)
end

check.case("it greets, and lists its commands", function()
    port = wire.free_port()
    skynet.newservice("debug_console", port)
    connection = wire.open(port)
    check.equal(socket.readline(connection), "Welcome to skynet console")
    answers("\nreload\treload: ", "help")
    refuses("Invalid command", "dance")
    call, address = edits.service("shown", [[
        local stock = { axes = 2 }
        function commands.get(a, b) return stock.axes, a, b end
        function commands.wait() skynet.wait() end
        function commands.spin() while true do end end
        skynet.info_func(function(word) return { word = word, nested = stock } end)
        skynet.register ".shown"]])
    written = skynet.address(address)
end)

check.case("it looks at services", function()
    answers(written .. "\tsnlua shown", "list")
    answers(written .. "\tcpu:[%d.e-]+\tmessage:%d+\tmqlen:0\ttask:0", "stat")
    answers(written .. "\t[%d.]+ Kb %(snlua shown%)", "mem 500")
    answers(written .. "\t[%d.]+ Kb", "gc")
    answers("^nested\taxes:2\nword\thi$", "info %x hi", address)
    answers("^%d+$", "ping .shown")
    answers("^true$", "dbgcmd %s SUPPORT lua", written)
    answers("^1\t2\n2\ta b\n3\t1:5\nn\t3$", "call .shown 'get', 'a b', { 5 }")
    answers("\ntotal\t%d+", "cmem")
    answers("stats.resident\t +%d+", "jmem")
    answers("type:LISTEN", "netstat")
    answers("^blank\t" .. skynet.address(skynet.uniqueservice("blank")), "service")
    answers("^$", "setenv colour red")
    answers("^colour\tred$", "getenv colour")
    refuses("no service has the address or name .gone", "ping .gone")
    refuses("give an address", "task")
end)

check.case("it ends coroutines, messages and services", function()
    local failures = 0
    local function failing(name)
        skynet.fork(function() failures = failures + (pcall(call, name) and 0 or 1) end)
        skynet.sleep(2)
    end
    failing("wait")
    answers("^1\tsessions:.*shown.lua:5", "uniqtask .shown")
    answers("^$", "killtask .shown %s", answers("thread: (%S+) session", "task .shown"))
    failing("spin")
    answers("^$", "signal .shown")
    check.soon(function() return failures == 2 end)
    answers("snlua blank", "kill %s", answers("^(:%x+)\tblank$", "start blank"))
    local other = answers("^(:%x+)\tblank$", "start blank")
    answers("^$", "exit %s", other)
    check.soon(function() return not ask("list"):find(other) end)
    refuses("there is no service \"nothing\"", "start nothing")
end)

check.case("it injects, reloads and clears the cache", function()
    check.write("patch.lua", "_P.lua.commands.get = function() return 'patched' end print(..., _U.skynet.self())")
    answers("^x\t" .. address .. "$", "inject .shown patch.lua x")
    check.equal(call("get"), "patched")
    check.write("patch.lua", "print 'so far'\nerror 'no'")
    refuses("so far\npatch.lua:2: no", "inject .shown patch.lua")
    refuses("Can't open", "inject .shown gone.lua")
    answers("^No file has changed$", "reload")
    edits.replace("shown", "axes = 2", "axes = = 3")
    refuses("the old code still runs:\n  ./shown.lua:3:", "reload")
    edits.replace("shown", "= = 3", "= 3")
    answers("^Reloaded ./shown.lua in 1 service$", "reload")
    answers("axes:3", "info .shown")
    edits.replace("shown", "= 3", "= 4")
    answers("^$", "clearcache")
    check.equal(edits.launch("shown")("get"), 4)
end)

check.case("it logs and traces messages", function()
    answers("^$", "logon .shown")
    answers("^$", "trace .shown on")
    call("get")
    answers("^$", "trace .shown lua off")
    answers("^$", "logoff .shown")
    call("get")
    local journal = assert(io.open(("%08x.log"):format(address))):read("a")
    check.equal(select(2, journal:gsub(skynet.address(skynet.self()) .. " 10 %d+ %d+ 1c676574\n", "")), 1)
    assert(io.open(answers("^:(%x+)", "log blank") .. ".log"))
end)

check.case("it takes one HTTP request, but not a browser's", function()
    for request, answer in pairs({
        ["GET /getenv/colour HTTP/1.1\r\n\r\n"] = "colour\tred\n<CMD OK>\n",
        ["POST / HTTP/1.1\r\nContent-Length: 13\r\n\r\ngetenv colour"] = "colour\tred\n<CMD OK>\n",
        ["GET /list HTTP/1.1\r\nSec-Fetch-Site: cross-site\r\n\r\n"] =
            "The console takes no requests from browsers\n<CMD Error>\n",
    }) do
        local other = wire.open(port)
        socket.write(other, request)
        check.equal(socket.readall(other), "Welcome to skynet console\n" .. answer)
    end
end)

check.case("TERM ends a call to a name that nothing has", function()
    skynet.send(skynet.self(), "debug", "TERM", "NOBODY")
    check.fails("the service is down", skynet.call, "NOBODY", "lua")
end)

check.case("skynet.core has its commands", function()
    local core = require("skynet.core")
    check.equal({ core.command("REG"), core.addresscommand("REG") }, { skynet.address(skynet.self()), skynet.self() })
    core.command("SETENV", "size very big")
    check.equal({ core.command("GETENV", "size"), core.intcommand("STARTTIME") }, { "very big", skynet.starttime() })
    local launched = core.command("LAUNCH", "snlua blank")
    core.command("NAME", ".named " .. launched)
    check.equal(core.command("QUERY", ".named"), launched)
    local session
    skynet.dispatch_unknown_response(function(answered) session = answered end)
    local timer = core.intcommand("TIMEOUT", 1)
    check.soon(function() return session == timer end)
    local sent = core.redirect(launched, skynet.self(), skynet.PTYPE_LUA, nil, core.pack("echo"))
    check.soon(function() return session == sent end)
    core.command("KILL", launched)
    check.equal({ core.command("QUERY", ".named"), core.unpack(core.packstring(1)), core.nothing }, { nil, 1 })
    check.fails("there is no command", core.command, "DANCE")
    assert(require("skynet.memory").current() > collectgarbage("count") * 512)
end)

check.start()
