-- Calls between nodes. `clusterd` knows their addresses, a `clustersender` writes to each, and a
-- `clusteragent` serves each connection that comes in.

local sender = require("hotwick.cluster.sender")
local skynet = require("skynet")

local cluster = { get_sender = sender }

local clusterd

---@param ... any
---@return any ...
local function manage(...)
    clusterd = clusterd or skynet.uniqueservice("clusterd")
    return skynet.call(clusterd, "lua", ...)
end

---@param node string
---@param address integer|string A number, a name on that node, or "@" and a name that it has registered.
---@param ... any
---@return any ...
function cluster.call(node, address, ...)
    return skynet.call(sender(node), "lua", "req", address, skynet.packstring(...))
end

---@param node string
---@param address integer|string
---@param ... any
function cluster.send(node, address, ...)
    skynet.send(sender(node), "lua", "push", address, skynet.packstring(...))
end

---@param node string
---@param name string
---@return integer address On that node.
function cluster.query(node, name)
    return cluster.call(node, 0, name)
end

---@param where string|integer This node's name, or a port on `listen_address`.
---@param max_clients? integer
---@return string ip, integer port
function cluster.open(where, max_clients)
    local is_name = type(where) == "string"
    return manage("listen", is_name and where or "", not is_name and where or nil, max_clients)
end

---@param nodes? table<string, string|boolean> With none, it reads the file that the setting `cluster` names.
function cluster.reload(nodes)
    manage("reload", nodes)
end

---A local service that passes its messages on.
---@param node string Or the node and the name in one, as "db@cache" or "db.cache".
---@param address? integer|string
---@return integer
function cluster.proxy(node, address)
    return manage("proxy", node, address)
end

---@param node string
---@param name string
---@param address? integer
---@return table
function cluster.snax(node, name, address)
    local remote = address or cluster.call(node, ".service", "QUERY", "snaxd", name)
    return require("skynet.snax").bind(cluster.proxy(node, remote), name)
end

---@param name string
---@param address? integer With none, this service.
function cluster.register(name, address)
    assert(type(name) == "string" and type(address or 0) == "number", "register takes a name and a number")
    manage("register", name, address)
end

---@param name string
function cluster.unregister(name)
    manage("unregister", name)
end

-- So that a mistake in the cluster's file stops the service from starting.
skynet.init(function()
    clusterd = skynet.uniqueservice("clusterd")
end)

return cluster
