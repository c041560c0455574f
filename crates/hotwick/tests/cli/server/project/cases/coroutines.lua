local check, skynet = require("check"), require("skynet.manager")

check.case("woken coroutines come before forks, and forks before the next message", function()
    local order, token = {}, {}
    local function note(...) order[#order + 1] = table.concat({ ... }) end
    skynet.fork(function()
        skynet.wait(token)
        note("woken")
    end)
    skynet.yield()
    skynet.timeout(0, function() note("timer") end)
    skynet.fork(note, "fork", 1)
    check.equal({ skynet.wakeup(token), skynet.wakeup({}) }, { true })
    note("self")
    skynet.sleep(1)
    check.equal(order, { "self", "woken", "fork1", "timer" })
end)

check.case("a sleep lasts its time unless it is broken", function()
    local began, sleeper = skynet.now(), coroutine.running()
    check.equal(select("#", skynet.sleep(10)), 0)
    assert(skynet.now() - began >= 10 and math.abs(skynet.time() - os.time()) < 2)
    skynet.fork(skynet.wakeup, sleeper)
    check.equal(skynet.sleep(5), "BREAK")
    skynet.fork(skynet.sleep, 20, "token")
    skynet.sleep(10)
    check.fails("token duplicative", skynet.wait, "token")
    check.fails("expected an integer", skynet.sleep, 0.5)
    check.fails("C-call boundary", table.sort, { 1, 2 }, skynet.yield)
end)

check.case("timers fire in order, and never early", function()
    local fired, began = {}, skynet.now()
    for delay = 20, 1, -1 do
        skynet.timeout(delay * 2, function()
            assert(skynet.now() - began >= delay * 2)
            fired[#fired + 1] = delay
        end)
    end
    check.soon(function() return #fired == 20 end)
    check.equal({ fired[1], fired[20] }, { 1, 20 })
end)

check.case("a killed coroutine closes its variables and never goes on", function()
    local log, before = {}, skynet.task()
    local sleeper = skynet.fork(function()
        local _ <close> = setmetatable({}, { __close = function() log[#log + 1] = "closed" end })
        skynet.sleep(3, log)
        log[#log + 1] = "late"
    end)
    skynet.yield()
    check.equal(skynet.task(), before + 1)
    assert(skynet.task(skynet.task(sleeper)):find("coroutines.lua") and next(skynet.uniqtask()))
    check.equal(skynet.killthread(tostring(sleeper)), sleeper)
    skynet.killthread(skynet.timeout(1, function() log[#log + 1] = "timer" end))
    skynet.killthread(skynet.fork(table.insert, log, "fork"))
    skynet.sleep(5, log)
    check.equal(log, { "closed" })
end)

check.case("an error in one coroutine stops no other", function()
    local ran
    skynet.fork(error, {})
    coroutine.close(skynet.fork(print))
    skynet.fork(function() ran = true end)
    skynet.yield()
    assert(ran)
end)

check.case("a module may wait while it loads, and is loaded once", function()
    check.write("slow.lua", [[
        local skynet, slow = require("skynet"), {}
        LOADS = (LOADS or 0) + 1
        skynet.init(function() slow.ready = true end)
        skynet.sleep(2)
        return slow]])
    local second
    skynet.fork(function() second = require("slow") end)
    local first = require("slow")
    skynet.yield()
    check.equal({ first == second, first.ready, _G.LOADS }, { true, true, 1 })
    check.fails("no file './absent.lua'", require, "absent")
end)

check.case("a profile counts work and not waiting", function()
    local profile = require("profile")
    profile.start()
    skynet.sleep(30)
    local idle = profile.stop()
    profile.start()
    local began = os.clock()
    repeat until os.clock() - began > 0.1
    assert(idle < 0.05 and profile.stop() > 0.05 and skynet.stat("time") > 0.05)
    check.fails("call profile.start", profile.stop)
end)

check.start()
