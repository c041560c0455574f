-- Covers the window, to fade between scenes and to flash.

local scene = require("hotwick.scene")

---@class Curtain
---@field entity hotwick.Entity
---@field cover number
---@field next_scene? string
local Curtain = { cover = 1 }

local FADE_SECONDS = 0.2
local DARK = "#2a1a4a"

---@param dt number
function Curtain:update(dt)
    self.cover = math.max(0, self.cover + (self.next_scene and dt or -dt) / FADE_SECONDS)
    self.entity.alpha = math.min(1, self.cover)
    if self.next_scene and self.cover >= 1 then
        scene.load(self.next_scene)
    end
end

---@param next_scene string
function Curtain:leave(next_scene)
    self.entity.color = DARK
    self.entity.alpha = self.cover
    self.next_scene = self.next_scene or next_scene
end

function Curtain:flash()
    self.entity.color, self.cover = "#ffffffb0", 0.7
end

return Curtain
