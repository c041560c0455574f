local game = require("init")
local input = require("hotwick.input")
local rules = require("rules")

---A behaviour. The hero's prefab names this module.
---@class Hero
---@field entity hotwick.Entity
---@field standing boolean
local Hero = {}

function Hero:update()
    local direction = (input.down("right") and 1 or 0) - (input.down("left") and 1 or 0)
    self.entity.vx = direction * rules.speed
    if self.standing and (input.pressed("space") or input.pressed("pointer")) then
        self.entity.vy = rules.jump
    end
    self.standing = false
end

---@param other hotwick.Entity
function Hero:on_collision_stay(other)
    self.standing = self.standing or other:has_tag("floor")
end

---@param other hotwick.Entity
function Hero.on_trigger_enter(_, other)
    if other:has_tag("coin") then
        game.collect(other)
    end
end

return Hero
