-- Plays the game, from what a player can see. The tests use it, and `autopilot` in rules.lua.
--
-- It picks a floor, and flaps whenever the bird sinks below it.

local flight = require("flight")
local rules = require("rules")
local valley = require("valley")
local world = require("hotwick.world")

local autopilot = {}

-- How far past the middle of a gate or a shot the bird is clear of it.
local CLEAR = 0.75
-- How far above or below a shot it passes.
local BERTH = 0.7

---@param bird Entity
---@return Gate?
local function next_gate(bird)
    for _, gate in ipairs(world.tagged("gate")) do
        if gate.x + CLEAR > bird.x then
            return gate:behaviour("gate")
        end
    end
end

---The heights of the shots that will meet the bird before `limit`.
---@param bird Entity
---@param limit number
---@return number[]
local function lanes_before(bird, limit)
    local lanes = {}
    for _, entity in ipairs(world.tagged("storm")) do
        local storm = entity:behaviour("storm") ---@type Storm
        if storm.lane and storm.meeting < limit and storm.meeting + CLEAR / 2 > bird.x then
            table.insert(lanes, storm.lane)
        end
    end
    return lanes
end

---The floor nearest to the wanted one from which a hop touches no lane.
---@param wanted number
---@param hop number
---@param lanes number[]
---@return number
local function dodge(wanted, hop, lanes)
    local best
    for floor = valley.ground + BERTH, valley.ceiling - hop, 0.05 do
        local safe = true
        for _, lane in ipairs(lanes) do
            safe = safe and (floor > lane + BERTH or floor + hop < lane - BERTH)
        end
        if safe and (not best or math.abs(floor - wanted) < math.abs(best - wanted)) then
            best = floor
        end
    end
    return best or wanted
end

---@return boolean
function autopilot.should_flap()
    local bird = world.find("bird")
    local gate = bird and next_gate(bird)
    if not bird or not gate or flight.phase ~= "flying" then
        return bird ~= nil and flight.phase == "waiting"
    end
    local gravity = -select(2, world.gravity())
    local hop = rules.jump ^ 2 / (2 * gravity)
    local floor = gate.height - hop / 2
    local lanes = lanes_before(bird, gate.entity.x)
    if #lanes > 0 then
        floor = dodge((floor + bird.y) / 2, hop, lanes)
    end
    -- It glides out of a gate if it can, in case the next is much lower.
    local seconds = (gate.entity.x + CLEAR - bird.x) / rules.speed
    local at_exit = bird.y + bird.vy * seconds - gravity * seconds ^ 2 / 2
    local glides_out = at_exit > gate.height - gate.gap / 2 + 0.15
    -- A flap on top of a fresh one would only sound frantic.
    return bird.y < floor and bird.vy < 0.75 * rules.jump and not glides_out
end

return autopilot
