-- A pair of pipes. Steel ones sway.

local world = require("hotwick.world")

---@class Gate
---@field entity hotwick.Entity
---@field number integer Its place in the course, from 1.
---@field height number The middle of its gap as the bird passes.
---@field gap number
---@field sway number How far it swings, and which way.
---@field passed? boolean
local Gate = {}

local RADIANS_PER_UNIT = 1.1
local LEFT_BEHIND = 2

function Gate:start()
    for name, side in pairs({ lower = -1, upper = 1 }) do
        local pipe = assert(self.entity:find(name))
        pipe.y = side * self.gap / 2
        assert(pipe:find("joint")).y = -1.1 - 1.6 * math.random()
        for _, part in ipairs(pipe:children()) do
            part:show_frame((self.sway == 0 and "copper_" or "steel_") .. part.name)
        end
    end
end

---Swaying by distance instead of time brings the gap to rest just as the bird arrives.
---@param bird_x number
---@return number
function Gate:middle(bird_x)
    return self.height + self.sway * (1 - math.cos(RADIANS_PER_UNIT * (self.entity.x - bird_x)))
end

function Gate:update()
    self.entity.y = self:middle(assert(world.find("bird")).x)
    if self.entity.x + LEFT_BEHIND < world.visible_area() then
        self.entity:destroy()
    end
end

return Gate
