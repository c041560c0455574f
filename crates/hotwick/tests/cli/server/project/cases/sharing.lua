local check, skynet = require("check"), require("skynet.manager")
local multicast, stm = require("skynet.multicast"), require("skynet.stm")
local sharedata, sharetable = require("skynet.sharedata"), require("skynet.sharetable")

local LONG = ("long"):rep(20)
local DATA = { 1, 2.5, "three", [-1] = false, [9] = {}, [LONG] = LONG, boss = { hp = 9, drops = { { id = 1 } } } }

check.case("sharedata reads like the table that it was given", function()
    sharedata.new("plain", DATA)
    local data = sharedata.query("plain")
    check.equal(data, DATA)
    check.equal({ #data, data[2], data[-1], table.concat(data, " "), data.none }, { 3, 2.5, false, "1 2.5 three" })
    assert(data == sharedata.query("plain") and data.boss == data.boss)
    check.equal(skynet.unpack(skynet.packstring(data)), DATA)
    check.equal({ sharedata.deepcopy("plain"), sharedata.deepcopy("plain", "boss", "drops", 1) }, { DATA, { id = 1 } })
    check.equal(getmetatable(sharedata.deepcopy("plain", "boss")), nil)
    check.write("monsters.lua", "rat = { hp = math.max(...) }")
    sharedata.new("monsters", "@monsters.lua", 2, 3)
    check.equal({ sharedata.query("monsters"), rawget(_G, "rat") }, { { rat = { hp = 3 } } })
end)

check.case("an update reaches the parts that another service holds, between its messages", function()
    local reader = check.service(function()
        _G.boss = require("skynet.sharedata").query("plain").boss
        _G.drops = _G.boss.drops
    end)
    sharedata.update("plain", "return { first = {}, boss = { hp = ... } }", 10)
    check.run_in(reader, function()
        check.equal(_G.boss, { hp = 10 })
        check.fails("exist after update", function() return _G.drops[1] end)
        local shared, writer = require("skynet.sharedata"), check.service()
        check.equal(_G.boss.hp, 10)
        skynet.send(writer, "lua", "run", 'require("skynet.sharedata").update("plain", { boss = { hp = 11 } })')
        repeat
            check.equal(_G.boss.hp, 10)
        until shared.deepcopy("plain", "boss", "hp") == 11
        check.equal(_G.boss.hp, 10)
        skynet.yield()
        check.equal(_G.boss.hp, 11)
        shared.flush()
    end)
end)

check.case("sharedata refuses what it cannot keep, and keeps what it had", function()
    local data, loop = sharedata.query("plain"), {}
    loop.again = loop
    check.fails("plain.boss is shared data", function() data.boss.hp = 0 end)
    check.fails("exists", sharedata.new, "plain", {})
    check.fails("data.a holds a function", sharedata.update, "plain", { a = { print } })
    check.fails("contains itself", sharedata.update, "plain", loop)
    sharedata.delete("plain")
    check.fails("there is no shared data", sharedata.query, "plain")
    sharedata.new("plain")
    check.equal({ data.boss.hp, sharedata.query("plain") }, { 11, {} })
end)

check.case("a shared table is one real table for all, which nothing can change", function()
    sharetable.loadtable("data", DATA)
    local data = sharetable.query("data")
    check.equal({ data, #data, data[("long"):rep(20)], (sharetable.query("none")) }, { DATA, 3, LONG })
    check.equal(tostring(data), check.run_in(check.service(), function()
        return tostring(require("skynet.sharetable").query("data"))
    end))
    local key = "hp"
    for _, change in ipairs({
        function() data.boss.hp = 0 end,
        function() data.boss[key] = 0 end,
        function() data[1] = 0 end,
        function() data.new = 0 end,
        function() setmetatable({}, { __newindex = data.boss }).hp = 0 end,
        function() rawset(data, 1, 0) end,
        function() table.remove(data) end,
        function() setmetatable(data, {}) end,
    }) do
        check.fails("attempt to change a shared table", change)
    end
    check.write("rules.lua", "local t = { ..., double = function(x) return 2 * x end } t.all = t return t")
    sharetable.loadfile("rules.lua", 4)
    local rules = sharetable.queryall({ "rules.lua", "none" })["rules.lua"]
    check.equal(rules.all.all.double(rules[1]), 8)
    assert(sharetable.queryall().data == data)
end)

check.case("sharetable refuses what it cannot share", function()
    check.fails("has a metatable", sharetable.loadstring, "bad", "return { setmetatable({}, {}) }")
    check.fails("uses a global", sharetable.loadstring, "bad", "return { function() print() end }")
    check.fails("nest over 200", sharetable.loadstring, "bad", "local t for _ = 0, 200 do t = { t } end return t")
    check.fails("not a table", sharetable.loadstring, "bad", "return 1")
    check.equal(sharetable.query("bad"), nil)
end)

check.case("strings that a service made before they were shared still match", function()
    for round, mode in ipairs({ "generational", "incremental" }) do
        local reader = check.service(function(prefix, collector)
            collectgarbage(collector)
            _G.keys, _G.set, _G.literal = {}, {}, load(("return %q"):format(prefix .. 1))
            for number = 1, 2000 do
                _G.keys[number], _G.set[prefix .. number] = prefix .. number, number
            end
            _G.walk = coroutine.wrap(function(count)
                for key in pairs(_G.set) do
                    _G.set[key], count = nil, count + 1
                    coroutine.yield(count)
                end
            end)
            _G.walk(0)
            collectgarbage()
        end, mode .. round, mode)
        local source = "local t = {} for n = 1, 2000 do t[... .. n] = ... .. n end return t"
        sharetable.loadstring(mode, source, mode .. round)
        check.run_in(reader, function(prefix, name)
            local shared = require("skynet.sharetable").query(name)
            collectgarbage()
            for number, key in ipairs(_G.keys) do
                assert(shared[key] == key and key == prefix .. number)
                assert(number == 1 or _G.walk() == number)
            end
            assert(shared[_G.literal()] == prefix .. 1)
        end, mode .. round, mode)
    end
end)

check.case("a shared table costs a service nothing", function()
    sharetable.loadstring("large", "local t = {} for n = 1, 20000 do t[n] = { id = n, name = 'n' .. n } end return t")
    local sum, growth = check.run_in(check.service(), function()
        local shared, sum = require("skynet.sharetable"), 0
        local before = collectgarbage("count")
        for _, row in ipairs(shared.query("large")) do
            sum = sum + row.id + #row.name
        end
        return sum, collectgarbage("count") - before
    end)
    assert(sum > 200000000 and growth < 4, growth)
end)

check.case("sharetable.update reaches locals, upvalues, fields, keys, metatables and coroutines", function()
    sharetable.loadtable("shop", { sword = { price = 1 }, gone = {}, [LONG] = LONG })
    local shop = sharetable.query("shop")
    local sword, text = shop.sword, shop[LONG]
    local held = { shop.sword, gone = shop.gone, [shop.sword] = "key", heir = setmetatable({}, { __index = sword }) }
    local closed = (function(item) return function() return item.price end end)(sword)
    local waiting = coroutine.wrap(function(item)
        coroutine.yield()
        return item.price
    end)
    waiting(sword)
    sharetable.loadtable("shop", { sword = { price = 2 } })
    check.equal(sword.price, 1)
    sharetable.update("shop", "none")
    collectgarbage()
    check.equal({ shop.sword.price, sword.price, held[1].price }, { 2, 2, 2 })
    check.equal({ held.heir.price, closed(), waiting() }, { 2, 2, 2 })
    check.equal({ held[shop.sword], text, held.gone }, { "key", LONG })
end)

check.case("an stm reader gets each latest value once", function()
    local writer = stm.new(skynet.pack("first", 1))
    local reader = check.service(function(copy) _G.read = require("skynet.stm").newcopy(copy) end, stm.copy(writer))
    local function read()
        return { check.run_in(reader, function() return _G.read(skynet.unpack) end) }
    end
    check.equal({ read(), read() }, { { true, "first", 1 }, { false } })
    writer(skynet.pack("missed"))
    writer(skynet.packstring("last"))
    check.equal(read(), { true, "last" })
    check.equal({ stm.newcopy(stm.copy(writer))(function(...) return (select(3, ...)) end, "more") }, { true, "more" })
end)

check.case("a channel's messages reach its subscribers, in order", function()
    local heard = {}
    local channel = multicast.new({ dispatch = function(_, source, ...) heard[#heard + 1] = { source, ... } end })
    local function listen(id)
        _G.heard = {}
        _G.channel = require("skynet.multicast").new({
            channel = id,
            dispatch = function(_, _, word) table.insert(_G.heard, word) end,
        })
        _G.channel:subscribe()
    end
    local stays, leaves = check.service(listen, channel.channel), check.service(listen, channel.channel)
    skynet.kill(check.service(listen, channel.channel))
    channel:publish("one")
    check.run_in(leaves, function() _G.channel:unsubscribe() end)
    channel:subscribe()
    check.run_in(leaves, function() _G.channel:publish("two", 2) end)
    channel:delete()
    check.run_in(leaves, function() _G.channel:publish("three") end)
    check.equal(check.run_in(stays, function() return _G.heard end), { "one", "two" })
    check.equal(check.run_in(leaves, function() return _G.heard end), { "one" })
    check.equal(heard, { { leaves, "two", 2 } })
    check.fails("has been deleted", channel.publish, channel)
end)

check.start()
