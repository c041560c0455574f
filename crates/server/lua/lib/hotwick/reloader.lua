-- Loads the reloader into this service: the player's, from `hotwick-script`, and the parts in
-- `reloader/`. They get globals and a `require` of their own, which no script can have changed.

local native = require("hotwick.native.reload")

-- This adds the members that `skynet` is at first without, which cannot be done during a rehearsal.
pairs(require("skynet"))

local internals = native.open_internals()
local environment = internals.standard()
local parts = { internals = internals, native = native, natives = { engine = {}, roots = {} }, service = _G }

-- A rehearsal shares these with the service, and lends them another state.
if not internals.prototype(math.random) and not internals.prototype(math.randomseed) then
    environment.math.random, environment.math.randomseed = math.random, math.randomseed
end

---@param name string
---@return any
function environment.require(name)
    if not parts[name] then
        local part = native.part(name)
        environment.debug.setupvalue(part, 1, environment)
        parts[name] = part()
    end
    return parts[name]
end

return environment.require("host")
