-- The same work as ../../sprites-love: sprites of one pixel that bounce in a window of 64 by 64.

local workload = require("workload")
local world = require("hotwick.world")

local SIDE <const> = 64
local SPRITE = { sprite = { size = { 1, 1 } } }

---@class Mover
---@field x number
---@field y number
---@field vx number
---@field vy number

---Each sets its sprites up, and gives what to do in every step.
---@type table<string, fun(movers: Mover[]): fun(dt: number)?>
local modes = {}

---@param movers Mover[]
---@return number[] xs, number[] ys, number[] vxs, number[] vys
local function columns(movers)
    local xs, ys, vxs, vys = {}, {}, {}, {}
    for i, mover in ipairs(movers) do
        xs[i], ys[i], vxs[i], vys[i] = mover.x, mover.y, mover.vx, mover.vy
    end
    return xs, ys, vxs, vys
end

function modes.bulk(movers)
    local batch = world.batch(world.create(SPRITE), #movers)
    local lists = { columns(movers) }
    return function(dt)
        local xs, ys, vxs, vys = table.unpack(lists)
        for i = 1, #xs do
            local x, y = xs[i] + vxs[i] * dt, ys[i] + vys[i] * dt
            if x < 0 or x > SIDE then vxs[i] = -vxs[i] end
            if y < 0 or y > SIDE then vys[i] = -vys[i] end
            xs[i], ys[i] = x, y
        end
        batch:set_positions(xs, ys)
    end
end

function modes.call(movers)
    local batch = world.batch(world.create(SPRITE), #movers)
    return function(dt)
        for i = 1, #movers do
            local b = movers[i]
            local x, y = b.x + b.vx * dt, b.y + b.vy * dt
            if x < 0 or x > SIDE then b.vx = -b.vx end
            if y < 0 or y > SIDE then b.vy = -b.vy end
            b.x, b.y = x, y
            batch:set_position(i, x, y)
        end
    end
end

function modes.engine(movers)
    local batch = world.batch(world.create(SPRITE), #movers)
    local xs, ys, vxs, vys = columns(movers)
    batch:set_positions(xs, ys)
    batch:set_velocities(vxs, vys)
    batch:set_bounds(0, 0, SIDE, SIDE)
end

function modes.entities(movers)
    local entities = {}
    for i = 1, #movers do
        entities[i] = world.create(SPRITE)
    end
    return function(dt)
        for i = 1, #movers do
            local b = movers[i]
            local x, y = b.x + b.vx * dt, b.y + b.vy * dt
            if x < 0 or x > SIDE then b.vx = -b.vx end
            if y < 0 or y > SIDE then b.vy = -b.vy end
            b.x, b.y = x, y
            entities[i]:set_position(x, y)
        end
    end
end

local game = {}

function game.start()
    world.create({ position = { SIDE / 2, SIDE / 2 }, camera = { height = SIDE } })
    local movers, random = {}, math.random
    for i = 1, workload.count do
        movers[i] = { x = random() * SIDE, y = random() * SIDE, vx = random() * 60 - 30, vy = random() * 60 - 30 }
    end
    game.update = modes[workload.mode](movers)
end

return game
