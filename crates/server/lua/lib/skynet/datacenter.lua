-- A tree of values that every service can read and write. Each function takes the keys of a path.

local skynet = require("skynet")

---@param verb string
---@return fun(...: any): any
local function asking(verb)
    return function(...)
        return skynet.call("DATACENTER", "lua", verb, ...)
    end
end

return {
    get = asking("QUERY"),
    -- Takes the value last, and gives the one before.
    set = asking("UPDATE"),
    -- Like `get`, but waits until there is a value.
    wait = asking("WAIT"),
}
