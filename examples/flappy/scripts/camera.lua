-- Follows the bird, or drifts in scenes that have none, and fits the view to the window.

local daylight = require("daylight")
local flight = require("flight")
local motion = require("motion")
local scene = require("hotwick.scene")
local world = require("hotwick.world")

---@class Camera
---@field entity hotwick.Entity
---@field distance number How far along the valley it is.
---@field shake number
local Camera = { shake = 0 }

-- The least that any window shows.
local WIDTH, HEIGHT = 7.6, 7.2
-- The bird sits left of the middle by this share of the width.
local LEAD = 0.24
-- How much more of a tall window's extra height goes to the sky than to the ground.
local SKYWARD = 0.25
local DRIFT = 0.8

function Camera:start()
    self.distance = scene.current() == "end" and flight.distance or 0
    self:late_update(0)
end

---@param dt number
function Camera:late_update(dt)
    local screen_width, screen_height = world.screen_size()
    local shape = screen_width / screen_height
    local height = math.max(HEIGHT, WIDTH / shape)
    local bird = world.find("bird")
    self.distance = bird and math.max(self.distance, bird.x) or self.distance + DRIFT * dt
    self.shake = motion.approach(self.shake, 0, 7, dt)
    local x = self.distance + LEAD * height * shape + self.shake * (2 * math.random() - 1)
    local y = SKYWARD * (height - HEIGHT) + self.shake * (2 * math.random() - 1)
    self.entity:set({
        position = { x, y },
        camera = { height = height, background = daylight.color("sky", self.distance) },
    })
end

return Camera
