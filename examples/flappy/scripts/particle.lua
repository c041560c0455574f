-- Feathers, sparks and spray: a behaviour, and `emit` to throw some.

local world = require("hotwick.world")

---@class Particle
---@field entity hotwick.Entity
---@field kind ParticleKind
---@field vx number
---@field vy number
---@field age number
local Particle = { age = 0 }

---@alias ParticleKind { frame: string, colors: string[], size: number, speed: number, lift: number, life: number }

---@type table<string, ParticleKind>
local KINDS = {
    ember = { frame = "puff", colors = { "#ffd93d", "#fff2b0", "#ff9a3d" },
        size = 0.17, speed = 0.5, lift = 0.8, life = 0.9 },
    feather = { frame = "feather", colors = { "#ff5a5a", "#ffb13d", "#ffeccb" },
        size = 0.34, speed = 3.2, lift = -3, life = 0.9 },
    sparkle = { frame = "sparkle", colors = { "#ffffff", "#ffe878" },
        size = 0.42, speed = 4, lift = 0, life = 0.6 },
    spray = { frame = "puff", colors = { "#c8f6ff", "#5cc0ff" },
        size = 0.18, speed = 2, lift = -6, life = 0.5 },
    steam = { frame = "puff", colors = { "#ffffffb0" },
        size = 0.45, speed = 1.4, lift = 1.5, life = 0.7 },
}
local DRAG = 2.5
local SPIN = 90

---@param name "ember"|"feather"|"sparkle"|"spray"|"steam"
---@param count integer
---@param x number
---@param y number
function Particle.emit(name, count, x, y)
    local kind = KINDS[name]
    for _ = 1, count do
        local heading, speed = math.random() * 2 * math.pi, kind.speed * (0.4 + 0.6 * math.random())
        local entity = world.spawn("2,5,1", x, y)
        entity:show_frame(kind.frame)
        entity:set_scale(kind.size)
        entity.color, entity.angle = kind.colors[math.random(#kind.colors)], math.deg(heading)
        local vx, vy = speed * math.cos(heading), speed * math.sin(heading)
        entity:add_behaviour("particle", { kind = kind, vx = vx, vy = vy })
    end
end

---@param dt number
function Particle:update(dt)
    local entity, kind = self.entity, self.kind
    self.age = self.age + dt / kind.life
    if self.age >= 1 then
        entity:destroy()
        return
    end
    self.vx = self.vx - DRAG * self.vx * dt
    self.vy = self.vy + (kind.lift - DRAG * self.vy) * dt
    entity:set_position(entity.x + self.vx * dt, entity.y + self.vy * dt)
    entity:set_scale(kind.size * (1 - self.age * self.age))
    entity.angle = entity.angle + SPIN * self.vx * dt
end

return Particle
