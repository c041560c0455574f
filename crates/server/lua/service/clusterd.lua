-- Knows where the other nodes are and which names this one has registered, and takes their connections.

local sender = require("hotwick.cluster.sender")
local skynet = require("skynet.manager")
local socket = require("skynet.socket")

local DEFAULT_MAX_CLIENTS = 1024

-- By node: "host:port", or false if it is down.
local addresses, refuses_to_wait = {}, false
local senders, proxies, agents, names = {}, {}, {}, {}

local commands = {}

---@return table<string, any>
local function read_file()
    local file, nodes = skynet.getenv("cluster"), {}
    if file then
        assert(loadfile(file, "t", nodes))()
    end
    return nodes
end

---@param address any
---@return string? host, string? port
local function split(address)
    if type(address) == "string" then
        return address:match("^%[?(.-)%]?:(%d+)$")
    end
end

---@param node string
local function inform(node)
    local host, port = split(addresses[node])
    skynet.send(senders[node], "lua", "locate", host or addresses[node], port, refuses_to_wait)
end

local function share_names()
    for agent in pairs(agents) do
        skynet.send(agent, "lua", "names", names)
    end
end

function commands.reload(_, given)
    local nodes, changes = given or read_file(), {}
    for node, address in pairs(nodes) do
        if not node:find("^__") then
            local is_valid = address == false or split(address)
            assert(is_valid, ("the address of the node %s is %s; give host:port or false"):format(node, address))
            changes[node] = address
        end
    end
    for node, address in pairs(changes) do
        addresses[node] = address
    end
    if nodes.__nowaiting ~= nil then
        refuses_to_wait = nodes.__nowaiting
    end
    for node in pairs(senders) do
        inform(node)
    end
end

---From a sender, which is then told of its node's address and of each change.
function commands.watch(source, node)
    senders[node] = source
    inform(node)
end

function commands.sender(_, node)
    return sender(node)
end

function commands.senders()
    return senders
end

---@param id integer
local function serve(id)
    local agent = skynet.newservice("clusteragent")
    agents[agent] = true
    pcall(skynet.call, agent, "lua", "serve", id, names)
    agents[agent] = nil
end

function commands.listen(_, host, port, max_clients)
    if not port then
        local node = host
        host, port = split(addresses[node])
        assert(host, ("the cluster has no address for %s"):format(node))
    end
    local listener, ip, bound_port = socket.listen(host, port)
    local clients, most = 0, max_clients or DEFAULT_MAX_CLIENTS
    socket.start(listener, function(id, peer)
        local ok, failure = false, "maxclient is " .. most
        clients = clients + 1
        if clients <= most then
            ok, failure = pcall(serve, id)
        end
        clients = clients - 1
        socket.close_fd(id)
        return ok or skynet.error(("A node at %s is refused: %s"):format(peer, failure))
    end)
    skynet.error(("Listen on %s:%d"):format(ip, bound_port))
    return ip, bound_port
end

function commands.proxy(_, node, address)
    if not address then
        local both = node
        node, address = both:match("^([^@.]+)([@.].+)$")
        assert(node, ("%q is not a node and a name, such as db@cache"):format(both))
    end
    local key = node .. " " .. address
    if not proxies[key] then
        local launched = skynet.newservice("clusterproxy", node, address)
        proxies[key] = proxies[key] or launched
        if proxies[key] ~= launched then
            skynet.kill(launched)
        end
    end
    return proxies[key]
end

---A service has one name, so this replaces any that it had.
function commands.register(source, name, address)
    assert(not names[name], ("the name %s is registered already"):format(name))
    for other, named in pairs(names) do
        names[other] = named ~= (address or source) and named or nil
    end
    names[name] = address or source
    share_names()
end

function commands.unregister(_, name)
    names[name] = nil
    share_names()
end

function commands.queryname(_, name)
    return names[name]
end

skynet.start(function()
    commands.reload()
    skynet.dispatch("lua", function(_, source, name, ...)
        skynet.retpack((commands[name] or error(("clusterd has no command %s"):format(name)))(source, ...))
    end)
end)
