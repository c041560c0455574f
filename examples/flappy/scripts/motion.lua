-- Curves for animation.

local task = require("hotwick.task")

local motion = {}

---@param from number
---@param to number
---@param share number
---@return number
function motion.mix(from, to, share)
    return from + (to - from) * share
end

---@param value number
---@param low number
---@param high number
---@return number
function motion.clamp(value, low, high)
    return math.max(low, math.min(high, value))
end

---Moves towards a target, quickly at first and then ever more gently.
---@param value number
---@param target number
---@param rate number
---@param dt number
---@return number
function motion.approach(value, target, rate, dt)
    return motion.mix(target, value, math.exp(-rate * dt))
end

---Springs an entity from one scale to another, overshooting a little.
---@param entity hotwick.Entity
---@param from number
---@param to? number 1 if left out.
function motion.pop(entity, from, to)
    local SECONDS, OVERSHOOT = 0.3, 1.8
    entity:task(function()
        local began = task.now()
        repeat
            local left = math.max(0, 1 - (task.now() - began) / SECONDS)
            entity:set_scale(motion.mix(to or 1, from, left * left * ((OVERSHOOT + 1) * left - OVERSHOOT)))
            task.wait()
        until left == 0
    end)
end

return motion
