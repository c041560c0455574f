-- Scales an anchored entity so that a rectangle of this size just fits the window.

local world = require("hotwick.world")

---@class Fit
---@field entity hotwick.Entity
---@field width number
---@field height number
local Fit = {}

function Fit:late_update()
    local width, height = world.screen_size()
    self.entity:set_scale(math.min(width / self.width, height / self.height))
end

Fit.start = Fit.late_update

return Fit
