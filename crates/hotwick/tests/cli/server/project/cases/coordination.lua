local check, skynet = require("check"), require("skynet")
local coroutine, queue, service = require("skynet.coroutine"), require("skynet.queue"), require("skynet.service")
local datacenter, harbor = require("skynet.datacenter"), require("skynet.harbor")

check.case("a queue runs one body at a time, in order, and may be entered again", function()
    local lock, events = queue(), {}
    for turn = 1, 3 do
        skynet.fork(pcall, lock, function()
            events[#events + 1] = turn
            skynet.sleep(3 - turn)
            events[#events + 1] = lock(math.max, -turn, -9)
            assert(turn ~= 2)
        end)
    end
    skynet.yield()
    check.equal({ lock(table.unpack, { 1, 2 }) }, { 1, 2 })
    check.equal(events, { 1, -1, 2, -2, 3, -3 })
    check.fails("no gold", lock, error, "no gold")
end)

check.case("killing a queue's holder or a waiter leaves it open", function()
    local lock = queue()
    local holder, waiter = skynet.fork(lock, skynet.wait), skynet.fork(lock, skynet.wait)
    skynet.timeout(1, function()
        skynet.killthread(waiter)
        skynet.killthread(holder)
    end)
    skynet.yield()
    check.equal(lock(type, 1), "number")
end)

check.case("a coroutine can call and sleep between its yields", function()
    local echo, root, seen = check.service(), coroutine.running(), {}
    local outer = coroutine.create(function(first)
        for word in coroutine.wrap(function()
            check.equal({ coroutine.thread() }, { root, false })
            coroutine.yield(skynet.call(echo, "lua", "echo", first))
            skynet.sleep(1)
            coroutine.yield("SUSPEND")
        end) do
            first = coroutine.yield(word)
        end
        return first
    end)
    skynet.fork(function()
        seen = { coroutine.status(outer), (coroutine.resume(outer)) }
    end)
    check.equal({ coroutine.resume(outer, "one") }, { true, "one" })
    check.equal(seen, { "blocked", false })
    check.equal(coroutine.status(outer), "suspended")
    check.equal({ coroutine.resume(outer) }, { true, "SUSPEND" })
    check.equal({ coroutine.resume(outer, "end") }, { true, "end" })
    check.equal({ coroutine.resume(outer) }, { false, "cannot resume dead coroutine" })
    check.equal({ coroutine.thread() }, { root, true })
    check.fails("oops", coroutine.wrap(error), "oops")
end)

local function adder(amount)
    local inner = require("skynet")
    inner.start(function()
        inner.sleep(1)
        inner.dispatch("lua", function(_, _, number)
            inner.retpack(number + amount)
        end)
    end)
end

check.case("a function becomes one service, however many ask", function()
    local found = {}
    skynet.fork(function() found.queried = service.query("adder") end)
    skynet.fork(function() found.second = service.new("adder", adder, 5) end)
    local address = service.new("adder", adder, 5)
    check.equal(skynet.call(address, "lua", 1), 6)
    check.soon(function() return found.queried and found.second end)
    check.equal(found, { queried = address, second = address })
    check.equal({ service.close("adder"), service.close("adder") }, { true, false })
    check.equal(skynet.call(service.new("adder", adder, 7), "lua", 1), 8)
    check.fails("no map", service.new, "broken", function() error("no map") end)
    check.fails('outer local "found"', service.new, "closure", function() return found end)
end)

check.case("the datacenter keeps a tree, and wakes those who wait", function()
    local woken = {}
    skynet.fork(function() woken.leaf = datacenter.wait("zones", 1, "open") end)
    skynet.fork(function() woken.inner = datacenter.wait("zones", 2, "open") end)
    skynet.yield()
    check.equal(datacenter.set("zones", 1, "open", false), nil)
    check.equal(datacenter.set("zones", 1, "open", true), false)
    datacenter.set("zones", 2, { open = 7 })
    check.equal(datacenter.get("zones"), { { open = true }, { open = 7 } })
    check.equal(woken, { leaf = false, inner = 7 })
    check.equal({ datacenter.get("zones", 3, "open"), datacenter.wait("zones", 2, "open") }, { nil, 7 })
    check.fails("is a number", datacenter.set, "zones", 2, "open", "x", 1)
end)

check.case("global names are found once they are taken", function()
    skynet.timeout(2, function() harbor.globalname("LOBBY") end)
    check.equal({ harbor.queryname("LOBBY"), harbor.queryname(".nobody") }, { skynet.self() })
    harbor.link(2)
    check.fails("skynet.cluster", harbor.connect, 2)
end)

check.start()
