-- One layer of scenery. With a `width`, it repeats to fill the window.

local daylight = require("daylight")
local world = require("hotwick.world")

---@class Layer
---@field entity hotwick.Entity
---@field pace number
---@field tint string
---@field width? number
---@field rises? boolean Its height follows the hour.
---@field origin number
---@field camera Camera
local Layer = {}

-- Copies overlap by this much, so that no crack shows between them.
local OVERLAP = 0.004

function Layer:start()
    self.origin = self.entity.x
    self.camera = assert(world.camera()):behaviour("camera")
    self:late_update()
end

function Layer:late_update()
    local entity, distance = self.entity, self.camera.distance
    entity.color = daylight.color(self.tint, distance)
    entity.x = self.origin + self.camera.entity.x * (1 - self.pace)
    if self.rises then
        entity.y = daylight.sun_height(distance)
    end
    if self.width then
        local left, _, right = world.visible_area()
        local step = self.width - OVERLAP
        local first = math.floor((left - entity.x) / step + 0.5)
        local copies = world.batch(entity, math.ceil((right - left) / step) + 1)
        for number = 1, copies.count do
            copies:set_position(number, (first + number - 1) * step, 0)
        end
    end
end

return Layer
