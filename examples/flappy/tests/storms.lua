local flight = require("flight")
local player = require("player")
local rules = require("rules")
local test = require("hotwick.test")
local world = require("hotwick.world")

local function fly_to_first(tag)
    player.fly_until(function()
        return world.tagged(tag)[1]
    end)
    return world.tagged(tag)[1]
end

local function fly_until_aimed_at()
    local storm = fly_to_first("storm"):behaviour("storm")
    player.fly_until(function()
        return storm.lane
    end)
    return storm.lane
end

test.case("storms come from the minimum score on", function()
    player.begin()
    fly_to_first("storm")
    test.equal(flight.score, rules.projectiles_from)
end)

test.case("a higher minimum keeps shots away for longer", function()
    rules.projectiles_from = 11
    player.begin()
    fly_to_first("shot")
    test.near(flight.score, 11.5, 0.5)
end)

test.case("a shot flies at the bird along a lane that was shown first", function()
    local bird = player.begin()
    local lane, aimed_at_x = fly_until_aimed_at(), bird.x
    test.near(lane, bird.y, 0.7)
    assert(world.find("lane").alpha > 0 and player.heard("4,1,6"))
    local shot = fly_to_first("shot")
    test.near((bird.x - aimed_at_x) / rules.speed, rules.warning_seconds, 0.05)
    test.near(shot.y, lane)
    assert(shot.x > bird.x and shot.vx < 0 and player.heard("4,1,4"))
end)

test.case("a shot ends the flight of a bird that stays in its lane", function()
    local bird = player.begin()
    local lane = fly_until_aimed_at()
    player.fly_to(flight.score + 1)
    rules.jump = 2.5
    player.crash_at(lane - 0.1)
    test.equal(flight.cause, "shot")
    test.near(bird.y, lane, 0.5)
end)

test.case("a dodged shot flies off", function()
    player.begin()
    local shot = fly_to_first("shot")
    local storm = world.tagged("storm")[1]
    player.fly_to(flight.score + 2)
    test.equal({ shot.alive, storm.alive }, { false, false })
end)
