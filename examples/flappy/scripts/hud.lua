-- The score, news of medals and records, and the hint before take-off.

local board = require("board")
local flight = require("flight")
local motion = require("motion")
local sounds = require("sounds")
local task = require("hotwick.task")
local world = require("hotwick.world")

---@class Hud
---@field entity hotwick.Entity
---@field shown integer
---@field best integer The record when this flight began.
---@field news_until number
local Hud = { shown = 0, news_until = 0 }

local NEWS_SECONDS = 1.6

function Hud:start()
    self.best = board.best()
    self:late_update()
end

function Hud:late_update()
    local score, news = assert(self.entity:find("score")), assert(self.entity:find("news"))
    local waiting = flight.phase == "waiting"
    assert(world.find("hint")).visible, score.visible = waiting, not waiting
    assert(world.find("ready")):set_scale(1 + 0.04 * math.sin(5 * task.now()))
    if flight.score ~= self.shown then
        local headline = self:headline()
        if headline then
            news.text, self.news_until = headline, task.now() + NEWS_SECONDS
            motion.pop(news, 0)
            sounds.fanfare()
        end
        self.shown, score.text = flight.score, tostring(flight.score)
        motion.pop(score, 1.5)
    end
    news.visible = task.now() < self.news_until
end

---@return string?
function Hud:headline()
    local medal = board.medal(flight.score)
    if self.best > 0 and self.shown <= self.best and flight.score > self.best then
        return "NEW BEST!"
    elseif medal and medal ~= board.medal(self.shown) then
        return medal:upper() .. " MEDAL!"
    end
end

return Hud
