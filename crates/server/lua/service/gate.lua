-- Tells a watchdog of each client, and passes a client's packets to the watchdog or to the client's agent.

local gateserver = require("snax.gateserver")
local netpack = require("skynet.netpack")
local skynet = require("skynet")

local watchdog

---@type table<integer, { agent: integer?, source: integer? }>
local routes = {}

local handler = {}

local function report(...)
    skynet.send(watchdog, "lua", "socket", ...)
end

function handler.open(source, settings)
    watchdog = settings.watchdog or source
    return settings.address, settings.port
end

function handler.connect(id, peer)
    routes[id] = {}
    report("open", id, peer)
end

local function pass_on(id, packet, size)
    local route = routes[id] or {}
    if route.agent then
        return skynet.redirect(route.agent, route.source, "client", id, packet, size)
    end
    report("data", id, netpack.tostring(packet, size))
end

function handler.message(id, packet, size)
    local ok, failure = pcall(pass_on, id, packet, size)
    if not ok then
        -- Its stream would have a gap in it.
        skynet.error(("socket %d is closed: %s"):format(id, failure))
        gateserver.closeclient(id)
    end
end

function handler.disconnect(id)
    routes[id] = nil
    report("close", id)
end

function handler.error(id, cause)
    routes[id] = nil
    report("error", id, cause)
end

function handler.warning(id, kibibytes)
    report("warning", id, kibibytes)
end

function handler.command(name, source, id, client, agent)
    if name == "kick" then
        return gateserver.closeclient(id)
    elseif name ~= "forward" and name ~= "accept" then
        error(("the gate has no command %s"):format(name), 0)
    elseif not routes[id] then
        error(("socket %s is not one of this gate's clients, or has closed"):format(id), 0)
    end
    routes[id] = name == "forward" and { agent = agent or source, source = client or 0 } or {}
    gateserver.openclient(id)
end

skynet.register_protocol({ name = "client", id = skynet.PTYPE_CLIENT })
gateserver.start(handler)
