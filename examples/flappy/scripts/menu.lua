local board = require("board")
local rules = require("rules")
local sounds = require("sounds")
local task = require("hotwick.task")
local world = require("hotwick.world")

---@class Menu
---@field entity hotwick.Entity
local Menu = {}

-- Each letter of the title bobs by itself, so each has its own place and colour.
local TITLE = {
    { "F", -190, "#ffe45c" },
    { "L", -124, "#ffd23f" },
    { "A", -48, "#ffb93d" },
    { "P", 36, "#ff9d45" },
    { "P", 112, "#ff7f52" },
    { "Y", 190, "#ff645c" },
}
local INK = "#3a1740"

function Menu:start()
    for _, letter in ipairs(TITLE) do
        local function text(color, order)
            return {
                text = letter[1], font = "3,2,1", size = 124, color = color,
                outline = 8, outline_color = INK, order = order,
            }
        end
        local shadow = { position = { 0, -9 }, text = text(INK, 0) }
        local fields = { position = { letter[2], 0 }, text = text(letter[3], 1), children = { shadow } }
        world.create(fields, self.entity:find("title"))
    end
    local best = board.best()
    assert(self.entity:find("best")).text = best > 0 and "Best flight: " .. best or "Keep your flame dry!"
    assert(world.find("music")):on_click(sounds.toggle_music)
    self:update()
end

function Menu:update()
    local now = task.now()
    for number, letter in ipairs(assert(self.entity:find("title")):children()) do
        letter.y = 7 * math.sin(2.6 * now - 0.7 * number)
        letter.angle = 3 * math.cos(2.6 * now - 0.7 * number)
    end
    local mascot = assert(self.entity:find("mascot"))
    mascot.y, mascot.angle = 16 + 9 * math.sin(3.2 * now), 5 * math.cos(3.2 * now)
    assert(world.find("music")).text = sounds.music_is_on() and "MUSIC ON" or "MUSIC OFF"
    if rules.autopilot then
        assert(world.find("curtain")):behaviour("curtain"):leave("play")
    end
end

return Menu
