-- The end scene: counts up the score, awards the medal and shows the board.

local board = require("board")
local flight = require("flight")
local motion = require("motion")
local rules = require("rules")
local sounds = require("sounds")
local task = require("hotwick.task")
local world = require("hotwick.world")

---@class Results
---@field entity hotwick.Entity
local Results = {}

local VERDICTS = { pipe = "BONK!", ground = "GROUNDED!", shot = "DOUSED!" }
local HIGHLIGHT = "#ffd93d"
local COUNTING_STEPS = 24
local AUTOPILOT_PAUSE = 2

-- The cards stand side by side in a wide window, and one over the other in a tall one.
local WIDE = {
    width = 680, height = 540,
    places = { verdict = { 0, 208 }, result = { -164, 14 }, board = { 164, 14 }, buttons = { 0, -190 } },
}
local TALL = {
    width = 520, height = 860,
    places = { verdict = { 0, 360 }, result = { 0, 170 }, board = { 0, -132 }, buttons = { 0, -336 } },
}

---@param name string
---@return hotwick.Entity
local function part(name)
    return assert(world.find(name))
end

local function fill_board()
    local entries = board.entries()
    for place, row in ipairs(world.tagged("row")) do
        local entry = entries[place]
        assert(row:find("place")).text = tostring(place)
        if entry then
            assert(row:find("score")).text = tostring(entry.score)
            assert(row:find("day")).text = tostring(os.date("%b %d", entry.time))
            assert(row:find("medal")):show_frame(board.medal(entry.score) or "none")
        end
        if place == flight.place then
            row.color = HIGHLIGHT
        end
    end
end

local function reveal()
    for step = 1, COUNTING_STEPS do
        part("total").text = tostring(flight.score * step // COUNTING_STEPS)
        task.wait()
    end
    local medal = board.medal(flight.score)
    if medal then
        part("prize"):show_frame(medal)
        motion.pop(part("prize"), 2.2)
    end
    if medal or flight.place == 1 then
        sounds.fanfare()
    end
    part("buttons").visible = true
    motion.pop(part("buttons"), 0.6)
    repeat
        task.wait(AUTOPILOT_PAUSE)
    until rules.autopilot
    part("curtain"):behaviour("curtain"):leave("play")
end

function Results:start()
    local record = flight.place == 1
    local _, goal = board.medal(flight.score)
    part("verdict").text = record and "NEW BEST!" or VERDICTS[flight.cause] or "GAME OVER"
    part("goal").text = goal and ("Reach %d for %s"):format(goal.score, goal.name) or "Every medal won!"
    part("mascot"):animate(record and "cheer" or "dazed")
    fill_board()
    for _, name in ipairs({ "verdict", "result", "board" }) do
        motion.pop(part(name), 0.5)
    end
    self.entity:task(reveal)
    self:update()
end

function Results:update()
    local width, height = world.screen_size()
    local layout = width < 0.8 * height and TALL or WIDE
    local fit = self.entity:behaviour("fit") ---@type Fit
    fit.width, fit.height = layout.width, layout.height
    for name, place in pairs(layout.places) do
        part(name):set_position(place[1], place[2])
    end
    part("verdict").angle = 2 * math.sin(2 * task.now())
end

return Results
