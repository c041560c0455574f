local check, skynet = require("check"), require("skynet.manager")

check.case("a call gives its results, and sends arrive in order", function()
    local other = check.service(function()
        _G.seen = {}
        function _G.commands.note(value) table.insert(_G.seen, value) end
    end)
    check.equal(table.pack(skynet.call(other, "lua", "echo", 1, nil, { a = 2.0 })), { 1, nil, { a = 2.0 }, n = 3 })
    for index = 1, 1000 do
        skynet.send(other, "lua", "note", index)
    end
    for index, value in ipairs(check.run_in(other, function() return _G.seen end)) do
        check.equal(value, index)
    end
    check.equal(skynet.unpack(skynet.rawcall(skynet.address(other), "lua", skynet.pack("echo", "raw"))), "raw")
end)

check.case("many services call one at once and lose nothing", function()
    local counter = check.service(function()
        local count = 0
        function _G.commands.add()
            count = count + 1
            skynet.retpack(count)
        end
    end)
    local requests = skynet.request()
    for _ = 1, 20 do
        requests:add({ check.service(), "lua", "run", string.dump(function(to)
            for _ = 1, 500 do
                skynet.call(to, "lua", "add")
            end
        end), counter })
    end
    for _, results in requests:select() do
        assert(results)
    end
    check.equal(skynet.call(counter, "lua", "add"), 10001)
end)

check.case("a call never hangs on a callee that fails, forgets, exits or is killed", function()
    local function callee()
        return check.service(function()
            function _G.commands.forget() end
            function _G.commands.keep() _G.kept = skynet.response() end
            _G.commands.wait, _G.commands.exit = skynet.wait, skynet.exit
        end)
    end
    local other = callee()
    check.fails("call failed: ", check.run_in, other, function() error("its own cause") end)
    check.fails("its own cause", check.run_in, other, function() error("its own cause") end)
    check.fails("without skynet.ret", skynet.call, other, "lua", "forget")
    check.fails("cannot be sent", check.run_in, other, function() return print end)
    check.fails("only skynet may yield", check.run_in, other, function() coroutine.yield() end)
    check.fails("has exited", skynet.call, other, "lua", "exit")
    check.fails("call to invalid address " .. skynet.address(other), skynet.call, other, "lua", "echo")
    check.equal(skynet.send(other, "lua"), nil)
    for _, command in ipairs({ "wait", "keep" }) do
        local victim = callee()
        skynet.timeout(2, function() skynet.kill(victim) end)
        check.fails("has exited", skynet.call, victim, "lua", command)
    end
end)

check.case("an answer can be put off, or left to another service", function()
    local last = check.service()
    local first = check.service(function(next)
        function _G.commands.later(ok)
            local respond = skynet.response()
            skynet.timeout(1, function()
                assert(respond("TEST") and respond(ok, "late") and not respond("TEST"))
                check.fails("more than once", respond, true)
            end)
        end
        function _G.commands.pass(...)
            local session, source = skynet.context()
            skynet.ignoreret()
            skynet.redirect(next, source, "lua", session, skynet.pack("echo", ...))
        end
    end, last)
    check.equal(skynet.call(first, "lua", "later", true), "late")
    check.fails("call failed", skynet.call, first, "lua", "later", false)
    check.equal(skynet.call(first, "lua", "pass", 7), 7)
    skynet.kill(last)
    check.fails("passed on", skynet.call, first, "lua", "pass", 7)
end)

check.case("an error about a client's socket number ends no timer or wait", function()
    local woken, sessions = false, skynet.genid()
    local timer = skynet.timeout(6000, function() woken = true end)
    local waiter = skynet.fork(function()
        skynet.wait()
        woken = true
    end)
    skynet.yield()
    for session = sessions, sessions + 4 do
        skynet.redirect(skynet.self(), 0, "error", session, "")
    end
    skynet.sleep(2)
    assert(not woken and skynet.killthread(timer) and skynet.killthread(waiter))
end)

check.case("a killed service finishes the message that it is on", function()
    local other = check.service()
    check.equal(check.run_in(other, function()
        skynet.kill(skynet.self())
        local began = os.clock()
        repeat until os.clock() - began > 0.1
        return "saved"
    end), "saved")
end)

check.case("a protocol has its own packing", function()
    local function register()
        skynet.register_protocol({
            name = "text",
            id = skynet.PTYPE_TEXT,
            pack = function(...) return table.concat({ ... }, " ") end,
            unpack = skynet.tostring,
            dispatch = function(_, _, text) skynet.ret(text:upper()) end,
        })
    end
    register()
    check.equal(skynet.call(check.service(register), "text", "a", "b"), "A B")
    check.fails("no skynet.dispatch", skynet.call, check.service(), "text", "a")
    check.fails("no protocol \"txt\"", skynet.send, 1, "txt")
    check.fails("registered already", register)
    local heard = check.service(function()
        skynet.dispatch_unknown_request(function(_, _, message, size) _G.heard = skynet.tostring(message, size) end)
    end)
    skynet.send(heard, "text", "stray")
    check.equal(check.run_in(heard, function() return _G.heard end), "stray")
end)

check.case("names find services, and a global one is waited for", function()
    local other = check.service()
    skynet.timeout(1, function() skynet.name("LATE", other) end)
    check.equal(skynet.call("LATE", "lua", "echo", 1), 1)
    skynet.name(".other", other)
    check.equal({ skynet.localname(".other"), skynet.call(".other", "lua", "echo", 2) }, { other, 2 })
    skynet.kill(".other")
    check.fails("invalid address .other", skynet.call, ".other", "lua")
end)

check.case("select gives answers as they come, until its timeout", function()
    local other = check.service(function()
        function _G.commands.after(delay)
            skynet.sleep(delay)
            skynet.retpack(delay)
        end
    end)
    local requests, order = skynet.request({ other, "lua", "after", 9000 }), {}
    requests({ other, "lua", "after", 5 })({ 0xffffff, "lua" })
    for request, results in requests:select(100) do
        order[#order + 1] = results and results[1] or request[1]
    end
    check.equal({ order, requests.timeout }, { { 0xffffff, 5 }, true })
end)

check.case("filters and forwarders see raw messages", function()
    check.write("proxy.lua", [[
        local skynet = require("skynet.manager")
        local to = tonumber(...)
        skynet.register_protocol({ name = "system", id = 4, unpack = function(...) return ... end })
        skynet.forward_type({ [skynet.PTYPE_LUA] = 4, [1] = 1 }, function()
            skynet.dispatch("system", function(_, _, ...) skynet.ret(skynet.rawcall(to, "lua", ...)) end)
        end)]])
    check.write("filtered.lua", [[
        local skynet, count = require("skynet.manager"), 0
        skynet.filter(function(...) count = count + 1 return ... end, function()
            skynet.dispatch("lua", function() skynet.retpack(count) end)
        end)]])
    check.equal(skynet.call(skynet.newservice("proxy", check.service()), "lua", "echo", { "through" }), { "through" })
    check.equal(skynet.call(skynet.newservice("filtered"), "lua"), 2)
end)

check.case("a trace follows a call", function()
    local other = check.service()
    skynet.trace()
    check.equal(check.run_in(other, function() return skynet.tracetag() end), skynet.tracetag())
    skynet.error("traced line", 1, nil)
end)

check.start()
