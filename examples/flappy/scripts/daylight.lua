-- The scenery's colours, which pass from dawn through day, dusk and night as the bird flies on.

local motion = require("motion")

local daylight = {}

local UNITS_PER_HOUR = 48
-- The share of each hour that it spends turning into the next.
local CHANGE = 0.3

-- Colours are 0xRRGGBBAA.
local HOURS = {
    {
        sky = 0x4668dcff, glow = 0xf0a8dcff, horizon = 0xffe2a8ff, stars = 0xffffff50, sun = 0xfffbe0ff,
        clouds = 0xffeef0f0, mountains = 0xd0b4f0ff, hills = 0x8c88dcff, forest = 0x4f62b0ff,
        ground = 0xffffffff, soil = 0x4d2a48ff, sun_height = 0.5,
    },
    {
        sky = 0x2a9cf0ff, glow = 0xa0e4ffff, horizon = 0xeafff0ff, stars = 0xffffff00, sun = 0xfffff0ff,
        clouds = 0xffffffff, mountains = 0xb4dcfaff, hills = 0x7cd0c0ff, forest = 0x38a094ff,
        ground = 0xffffffff, soil = 0x4d2a48ff, sun_height = 2.3,
    },
    {
        sky = 0x3c2c84ff, glow = 0xf0609cff, horizon = 0xffc070ff, stars = 0xffffff80, sun = 0xffeeb0ff,
        clouds = 0xffb0b0d0, mountains = 0xe088a8ff, hills = 0x9c5498ff, forest = 0x583478ff,
        ground = 0xf0c8d0ff, soil = 0x48213bff, sun_height = 0.0,
    },
    {
        sky = 0x0e1240ff, glow = 0x2c3c94ff, horizon = 0x4c88c8ff, stars = 0xffffffff, sun = 0xe4f0ffff,
        clouds = 0x7080d080, mountains = 0x5468b8ff, hills = 0x34448cff, forest = 0x1e2860ff,
        ground = 0x90a0e0ff, soil = 0x2b1a3fff, sun_height = 2.0,
    },
}

---@param name string
---@param distance number
---@return number from, number to, number share
local function around(name, distance)
    local hour, past = math.modf(math.max(0, distance) / UNITS_PER_HOUR)
    local index = math.floor(hour) % #HOURS
    local share = motion.clamp((past - 1) / CHANGE + 1, 0, 1)
    return HOURS[index + 1][name], HOURS[(index + 1) % #HOURS + 1][name], share * share * (3 - 2 * share)
end

---@param name string
---@param distance number
---@return string
function daylight.color(name, distance)
    local from, to, share = around(name, distance)
    local color = 0
    for shift = 0, 24, 8 do
        color = color | math.floor(motion.mix(from >> shift & 0xff, to >> shift & 0xff, share)) << shift
    end
    return string.format("#%08x", color)
end

---@param distance number
---@return number
function daylight.sun_height(distance)
    return motion.mix(around("sun_height", distance))
end

return daylight
