-- Takes charge of scripts that the host loaded without the reloader, as a server does so that its
-- services pay for none of this until their first reload.
--
-- The host notes only the serial numbers at which each top level began and ended. Those tell which
-- objects it made. What it used is learnt from its first rehearsal, and where it first put each
-- object is left to `pairing` to judge.

local Trace = require("trace")
local declared = require("declared")
local internals = require("internals")
local modules = require("modules")

---@class Adopted
---@field name string
---@field file File
---@field first integer It made the objects after this serial number,
---@field last integer up to this one, apart from those of the top levels that ran within it.
---@field is_late boolean

local adoption = {}

local live = modules.live

local SERIALS = 1 << 32
local LIBRARIES = { "coroutine", "debug", "io", "math", "os", "package", "string", "table", "utf8" }

local positions_given = 0

---@param scripts Adopted[]
---@return fun(serial: integer): string?
local function find_maker(scripts)
    local bounds, makers = {}, {}
    for _, script in ipairs(scripts) do
        table.move({ script.first + 1, script.last + 1 }, 1, 2, #bounds + 1, bounds)
    end
    table.sort(bounds)
    for index, bound in ipairs(bounds) do
        local narrowest = SERIALS
        for _, script in ipairs(scripts) do
            local count = script.last - script.first
            if script.first < bound and bound <= script.last and count < narrowest then
                narrowest, makers[index] = count, script.name
            end
        end
    end
    return function(serial)
        local low, high = 0, #bounds
        while low < high do
            local middle = (low + high + 1) // 2
            if bounds[middle] <= serial then
                low = middle
            else
                high = middle - 1
            end
        end
        return makers[low]
    end
end

---@param scripts Adopted[]
local function note_makers(scripts)
    local maker_of = find_maker(scripts)
    for _, object in ipairs(internals.objects("table")) do
        declared.objects[object] = declared.objects[object] or maker_of(internals.serial(object))
    end
    for _, closure in ipairs(internals.objects("function")) do
        if not string.find(select(4, internals.prototype(closure)), "^=hotwick/") then
            declared.objects[closure] = declared.objects[closure] or maker_of(internals.serial(closure))
        end
    end
    -- The host's own modules were made while some top level required them.
    for name, module in next, live.loaded do
        if not live.files[name] and declared.objects[module] then
            declared.objects[module] = "_G.package"
        end
    end
    for _, name in ipairs(LIBRARIES) do
        declared.objects[live.loaded[name] or {}] = "_G." .. name
    end
    declared.objects[live.loaded], declared.objects[live.preload] = "_G.package", "_G.package"
    declared.objects[live.globals] = "_G"
end

---@param scripts Adopted[] Those loaded since the last call, in the order that they began.
function adoption.adopt(scripts)
    Trace.is_blind = true
    for _, script in ipairs(scripts) do
        local name, file = script.name, script.file
        positions_given = positions_given + 1
        live.files[name], Trace.authors["@" .. file.path] = file, name
        live.loads[name] = {
            name = name,
            -- A rehearsal's own positions start from 1, and what it is the first to load comes later.
            position = positions_given - SERIALS,
            is_late = script.is_late,
            is_unwatched = not file.is_loose and not internals.is_data(file.chunk),
            reads = {},
            writes = {},
            inputs = {},
        }
        if file.arguments and live.loaded[name] == nil then
            live.loaded[name] = true
        end
    end
    if scripts[1] then
        note_makers(scripts)
    end
end

return adoption
