local refused = require("refused")
local assets, audio, scene = require("hotwick.assets"), require("hotwick.audio"), require("hotwick.scene")
local task, test, world = require("hotwick.task"), require("hotwick.test"), require("hotwick.world")

local function loaded()
    return { assets.is_loaded("2,1,3"), assets.is_loaded("2,1,2"), assets.is_loaded("2,1,1") }
end

test.case("an id can be written in each of its ways", function()
    for _, id in ipairs({ "2,1,4", "(2, 1, 4)", "2，1，4", "（２，１，４）" }) do
        test.equal(assets.read(id), "some data")
    end
    test.equal({ assets.load("2,1,1"):size() }, { 30, 10 })
    test.equal({ assets.exists("2,1,1"), assets.exists("9,9,9") }, { true, false })
    refused("is not a resource id", function() assets.load("2,1") end)
    refused("there is no resource 9,9,9", function() assets.load("9,9," .. 9) end)
    refused("2,1,4 is of kind data, not sound", function() audio.play("2,1,4") end)
    audio.play(assets.load("2,1,5"))
    test.equal(test.sounds(), { "2,1,5" })
end)

test.case("a scope releases what it loaded, but not what is still used", function()
    local battle, other = assets.scope(), assets.scope()
    local prefab = battle:load("2,1,3")
    other:load("2,1,1")
    local imp = world.spawn(prefab)
    battle:release()
    test.equal(loaded(), { true, true, true })
    imp:destroy()
    test.equal(loaded(), { false, false, true })
    refused("has been released", function() return prefab.kind end)
    refused("has been released", function() battle:load("2,1,1") end)
    do
        local _ <close> = other
    end
    test.equal(loaded(), { false, false, false })
end)

test.case("what has no scope stays until the scene changes", function()
    world.spawn("2,1,3"):destroy()
    test.equal(loaded(), { true, true, true })
    scene.load("first")
    test.step()
    test.equal(loaded(), { false, false, false })
end)

test.case("an asynchronous load lets the game go on, and can fail or be cancelled", function()
    local scope = assets.scope()
    local cancelled = task.spawn(function()
        scope:load_async("2,1,4")
        error("it went on")
    end)
    test.equal({ cancelled.done, assets.is_loaded("2,1,4") }, { false, false })
    cancelled:cancel()
    test.equal(scope:load_async("2,1,3").kind, "prefab")
    test.equal(loaded(), { true, true, true })
    local missing, cause = assets.load_async("9,9," .. 9)
    assert(missing == nil and cause:find("no resource 9,9,9"))
end)
