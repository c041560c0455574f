-- Plays the game, for the tests and for `autopilot` in rules.lua.
--
-- By habit it hops along at the height of the next gap. On each beat it imagines the next two
-- seconds, and breaks the habit wherever that would end in a crash.

local flight = require("flight")
local rules = require("rules")
local task = require("hotwick.task")
local valley = require("valley")
local world = require("hotwick.world")

local autopilot = {}

local STEPS_PER_SECOND, STEPS_PER_BEAT, BEATS_AHEAD = 60, 4, 30
local BEAT = STEPS_PER_BEAT / STEPS_PER_SECOND
-- How far the bird's middle stays from a pipe's axis, from a surface, and from a shot.
local PIPE_BERTH, SURFACE_BERTH, SHOT_BERTH = 0.85, 0.3, 0.55
-- It allows more for each beat ahead, so that a small error cannot spoil a plan it has begun.
local DOUBT = 0.005
-- Imagined birds this close in height count as one.
local GRAIN = 0.02

---What the bird will find on one beat: the heights it can be at, and where it would like to be.
---@alias Slice { low: number, high: number, aim: number, lanes: number[], tried: table<integer, integer> }

---@param x number
---@param gates hotwick.Entity[]
---@param storms hotwick.Entity[]
---@return Slice
local function survey(x, gates, storms)
    local slice = { low = valley.ground + SURFACE_BERTH, high = valley.ceiling, aim = 0, lanes = {}, tried = {} }
    for _, entity in ipairs(gates) do
        if x < entity.x + PIPE_BERTH then
            local gate = entity:behaviour("gate") ---@type Gate
            slice.aim = gate.height
            if x > entity.x - PIPE_BERTH then
                local middle, room = gate:middle(x), gate.gap / 2 - SURFACE_BERTH
                slice.low, slice.high = middle - room, middle + room
            end
            break
        end
    end
    for _, entity in ipairs(storms) do
        local storm = entity:behaviour("storm") ---@type Storm
        if storm.lane and math.abs(storm.meeting - x) < SHOT_BERTH / 2 then
            table.insert(slice.lanes, storm.lane)
        end
    end
    return slice
end

---@param slice Slice
---@param y number
---@param doubt number
---@return boolean
local function is_safe(slice, y, doubt)
    for _, lane in ipairs(slice.lanes) do
        if math.abs(y - lane) < SHOT_BERTH + doubt then
            return false
        end
    end
    return y > slice.low + doubt and y < slice.high - doubt
end

---The furthest beat that the bird can reach from here, and whether that begins with a flap.
---@param slices Slice[]
---@param gravity number
---@param beat integer
---@param y number
---@param vy number
---@return integer, boolean
local function plan(slices, gravity, beat, y, vy)
    local slice = slices[beat]
    if not slice then
        return beat, false
    end
    local half_hop = rules.jump ^ 2 / (4 * gravity)
    local habit = y + vy * BEAT / 2 < slice.aim - half_hop and vy < rules.jump / 2
    local furthest, best = beat, habit
    for attempt = 1, 2 do
        local flap = habit == (attempt == 1)
        local speed = flap and rules.jump or vy
        local next_y, next_vy = y + speed * BEAT - gravity * BEAT ^ 2 / 2, speed - gravity * BEAT
        if is_safe(slice, next_y, beat * DOUBT) then
            local key = math.floor(next_y / GRAIN) << 16 ~ math.floor(next_vy / (gravity * BEAT))
            slice.tried[key] = slice.tried[key] or plan(slices, gravity, beat + 1, next_y, next_vy)
            if slice.tried[key] > furthest then
                furthest, best = slice.tried[key], flap
            end
        end
        if furthest > #slices then
            break
        end
    end
    return furthest, best
end

---Whether to flap now. Ask once in every step.
---@return boolean
function autopilot.should_flap()
    local bird = world.find("bird")
    if not bird or flight.phase ~= "flying" then
        return bird ~= nil and flight.phase == "waiting"
    elseif math.floor(task.now() * STEPS_PER_SECOND + 0.5) % STEPS_PER_BEAT ~= 0 then
        return false
    end
    local gates, storms, slices = world.tagged("gate"), world.tagged("storm"), {}
    for beat = 1, BEATS_AHEAD do
        slices[beat] = survey(bird.x + beat * BEAT * rules.speed, gates, storms)
    end
    local _, pull = world.gravity()
    local _, flap = plan(slices, -pull, 1, bird.y, bird.vy)
    return flap
end

return autopilot
