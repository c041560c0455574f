-- Lays gates ahead of the bird, harder as they go on, and sends storms to the clearings between them.

local flight = require("flight")
local motion = require("motion")
local rules = require("rules")
local valley = require("valley")
local world = require("hotwick.world")

---@class Course
---@field laid integer How many gates it has laid.
---@field x number Where the next gate goes.
---@field height number
---@field clearings table<integer, number> The middle of each, by the number of the gate before it.
local Course = { laid = 0, x = 6, height = 0.3 }

-- Enough for the widest window, and the same for all of them.
local LOOK_AHEAD = 24
local SHORTEST_PIPE = 0.7
local SWAY, SWAYING_EXTRA_GAP = 0.5, 0.3
local BETWEEN_STORMS = 2.7

---@param range { easy: number, hard: number }
---@param number integer
---@return number
local function at_pipe(range, number)
    return motion.mix(range.easy, range.hard, math.min(1, number / rules.pipes_to_hardest))
end

function Course:start()
    self.clearings = {}
    self:update()
end

function Course:update()
    local x = assert(world.find("bird")).x
    assert(world.find("ground")).x = x
    while self.x < x + LOOK_AHEAD do
        self:lay_gate()
    end
end

function Course:lay_gate()
    local number = self.laid + 1
    local gap, sway = at_pipe(rules.gap, number), 0
    if number >= rules.swaying_from_pipe and math.random() < at_pipe(rules.swaying_share, number) then
        gap, sway = gap + SWAYING_EXTRA_GAP, self.height > 0.5 and -SWAY or SWAY
    end
    local margin, climb = gap / 2 + SHORTEST_PIPE, at_pipe(rules.climb, number)
    local lowest = math.max(valley.ground + margin, self.height - climb)
    local highest = math.min(valley.ceiling - margin, self.height + climb)
    self.height = motion.mix(lowest, highest, math.random())
    local gate = world.spawn("2,2,1", self.x, self.height)
    gate:add_behaviour("gate", { number = number, height = self.height, gap = gap, sway = sway })

    local spacing = at_pipe(rules.spacing, number)
    if number > rules.pipes_per_clearing and number % rules.pipes_per_clearing == 0 then
        spacing = rules.clearing
        self.clearings[number] = self.x + spacing / 2
    end
    self.laid, self.x = number, self.x + spacing
end

---Storms set out one gate before their clearing, so the player sees them coming.
---@param passed Gate
function Course:send_storms(passed)
    local number = passed.number + 1
    local meeting = self.clearings[number]
    self.clearings[number] = nil
    if not meeting or flight.score < rules.projectiles_from then
        return
    end
    local offsets = { 0 }
    if number >= rules.two_storms_from_pipe and math.random(2) == 1 then
        offsets[2] = passed.height > 0.5 and -BETWEEN_STORMS or BETWEEN_STORMS
    end
    for _, offset in ipairs(offsets) do
        local fields = { meeting = meeting, offset = offset, shot_speed = at_pipe(rules.shot_speed, number) }
        world.spawn("2,3,1"):add_behaviour("storm", fields)
    end
end

return Course
