-- Global names. This node is the only harbor; `skynet.cluster` reaches other nodes.

local core = require("skynet.core")
local skynet = require("skynet.manager")

local harbor = {}

---@param name string
---@param address? integer This service, unless given.
function harbor.globalname(name, address)
    skynet.name(name, address or skynet.self())
end

---Waits until a global name is taken. A local name is only looked up.
---@param name string
---@return integer?
function harbor.queryname(name)
    local address = core.find(name)
    while not address and name:sub(1, 1) ~= "." do
        skynet.sleep(1)
        address = core.find(name)
    end
    return address
end

---@param id integer
---@return boolean
local function is_this_node(id)
    return id == skynet.harbor(skynet.self())
end

---Waits until a harbor is gone, which any other is already.
---@param id integer
function harbor.link(id)
    if is_this_node(id) then
        harbor.linkmaster()
    end
end

---Waits until a harbor is there.
---@param id integer
function harbor.connect(id)
    if not is_this_node(id) then
        error(("there is no harbor %s; connect nodes with skynet.cluster"):format(id), 2)
    end
end

---Waits until the master is gone. This node is its own, so that is for ever.
function harbor.linkmaster()
    skynet.wait({})
end

return harbor
