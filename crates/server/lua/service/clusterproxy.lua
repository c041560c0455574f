-- Stands for a service on another node.

local sender = require("hotwick.cluster.sender")
local skynet = require("skynet.manager")

local node, name = ...
local address = math.tointeger(tonumber(name)) or name

skynet.register_protocol({
    name = "system",
    id = skynet.PTYPE_SYSTEM,
    unpack = skynet.tostring,
    dispatch = function(session, _, message)
        if session == 0 then
            return skynet.send(sender(node), "lua", "push", address, message)
        end
        skynet.ret(skynet.tostring(skynet.rawcall(sender(node), "lua", skynet.pack("req", address, message))))
    end,
})

-- Requests are passed on without being unpacked.
skynet.filter(function(kind, ...)
    local is_request = kind == skynet.PTYPE_LUA or kind == skynet.PTYPE_SNAX
    return is_request and skynet.PTYPE_SYSTEM or kind, ...
end, function() end)
