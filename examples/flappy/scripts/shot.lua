-- A storm's drop of water. Its body moves it.

local Particle = require("particle")
local task = require("hotwick.task")
local world = require("hotwick.world")

---@class Shot
---@field entity hotwick.Entity
local Shot = {}

local LENGTH = 1
local SECONDS_PER_DRIP = 0.05

function Shot:start()
    self.entity:task(function()
        while self.entity.x + LENGTH > world.visible_area() do
            Particle.emit("spray", 1, self.entity.x + LENGTH / 2, self.entity.y)
            task.wait(SECONDS_PER_DRIP)
        end
        self.entity:destroy()
    end)
end

return Shot
