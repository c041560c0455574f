-- Finds the service that carries requests to a node. It never waits, so a service's requests keep their order.

local core = require("skynet.core")

---@param node string
---@return integer
return function(node)
    local name = ".cluster/" .. node
    local found = core.find(name)
    if found then
        return found
    elseif not tostring(node):find("^%S+$") then
        error(("%q cannot be a node's name"):format(node), 3)
    end
    -- Of two services that both launch one, the first to name it wins.
    local launched = core.launch("snlua clustersender " .. node)
    if not core.name(name, launched) then
        core.kill(launched)
    end
    return core.find(name) or launched
end
