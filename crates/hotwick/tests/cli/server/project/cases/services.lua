local check, skynet = require("check"), require("skynet.manager")

check.case("newservice returns once start has, or says why it failed", function()
    check.write("starter.lua", [[
        local skynet, how = require("skynet"), ...
        skynet.init(function() INITIALISED = skynet.sleep(1) == nil end)
        assert(how ~= "early", "too early")
        if how == "wait" then skynet.sleep(1) end
        skynet.start(function() assert(INITIALISED and how ~= "late", "too late") return how and skynet.exit() end)]])
    check.equal({ skynet.harbor(skynet.newservice("starter")) }, { 1, false })
    check.equal(skynet.newservice("starter", "exit"), nil)
    check.fails("starter.lua:3: too early", skynet.newservice, "starter", "early")
    check.fails("move this into skynet.start", skynet.newservice, "starter", "wait")
    check.fails("starter.lua:5: too late", skynet.newservice, "starter", "late")
    check.equal(skynet.launch("gate"), nil)
end)

check.case("a unique service is launched once, and can be waited for", function()
    local queried, second
    skynet.fork(function() queried = skynet.queryservice("blank") end)
    skynet.sleep(1)
    skynet.fork(function() second = skynet.uniqueservice("blank") end)
    local first = skynet.uniqueservice("blank")
    check.soon(function() return queried == first and second == first end)
    check.equal(skynet.call(".service", "lua", "LIST"), { blank = skynet.address(first) })
    skynet.kill(first)
    assert(skynet.uniqueservice("blank") ~= first)
    check.fails("there is no service", skynet.uniqueservice, true, "absent")
end)

check.case("the launcher lists, measures and kills, and a monitor hears of it", function()
    local monitor = skynet.monitor("blank")
    check.run_in(monitor, function()
        skynet.register_protocol({
            name = "client",
            id = skynet.PTYPE_CLIENT,
            unpack = skynet.tostring,
            dispatch = function(_, source) _G.ended = source end,
        })
    end)
    local other = check.service(function() skynet.info_func(function(word) return word end) end)
    local name = skynet.address(other)
    check.equal(skynet.call(other, "debug", "INFO", "well"), "well")
    assert(skynet.call(".launcher", "lua", "GC")[name]:find("Kb (snlua blank)", 1, true))
    assert(skynet.call(".launcher", "lua", "STAT")[name].message > 0)
    check.equal(skynet.call(".launcher", "lua", "KILL", other), { [name] = "snlua blank" })
    check.equal(check.run_in(monitor, function() return _G.ended end), other)
end)

check.case("a string made before a shared module is equal to the module's own", function()
    local early = check.service(function() _G.word = "never" .. "_seen_before" end)
    check.write("shared.lua", [[
        return function(word) return word == "never_seen_before", ({ never_seen_before = 1 })[word] end]])
    for _, address in ipairs({ check.service(), early, check.service() }) do
        check.equal({ check.run_in(address, function()
            local compare = require("shared")
            collectgarbage()
            return compare(_G.word or "never" .. "_seen_before")
        end) }, { true, 1 })
    end
end)

check.case("a file is read once, until the cache is cleared", function()
    check.write("version.lua", "return 1")
    check.equal(loadfile("version.lua")(), 1)
    check.write("version.lua", "return 2")
    check.equal(loadfile("version.lua")(), 1)
    skynet.cache.clear()
    check.equal(loadfile("version.lua")(), 2)
    check.write("version.lua", string.dump(load("return 3")))
    skynet.cache.mode("OFF")
    check.equal({ loadfile("version.lua")(), skynet.cache.mode() }, { 3, "OFF" })
end)

check.case("a copy of the skynet table has all of it", function()
    check.equal(check.run_in(check.service(), function()
        local copy = {}
        for name, member in pairs(skynet) do
            copy[name] = member
        end
        return { type(copy.killthread), type(copy.call), copy.PTYPE_LUA }
    end), { "function", "function", 10 })
end)

check.case("settings are set once", function()
    skynet.setenv("mine", 5)
    check.equal(check.run_in(check.service(), function() return skynet.getenv("mine") end), "5")
    check.fails("Can't setenv", skynet.setenv, "mine", 6)
end)

check.start()
