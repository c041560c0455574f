-- Adds to `skynet` the functions that launch, name and kill services, and that see raw messages.

local core = require("skynet.core")
---@class skynet
local skynet = require("skynet")

---Starts a service without waiting for it, as in `launch("snlua", "gate")`.
---@param ... string|number
---@return integer?
function skynet.launch(...)
    local ok, result = pcall(core.launch, table.concat({ ... }, " "))
    if ok then
        return result
    end
    skynet.error("FAILED launch: " .. result)
end

skynet.kill = core.kill

function skynet.abort()
    core.abort()
end

---@param name string Local if it starts with a dot.
---@param address integer
function skynet.name(name, address)
    if name:sub(1, 1) == ":" or tonumber(name) then
        error(("%q would be read as an address; choose another name"):format(name), 2)
    elseif not core.name(name, address) then
        skynet.error(("%s is not named %s: the name is taken, or it has exited"):format(skynet.address(address), name))
    end
end

---@param name string
function skynet.register(name)
    skynet.name(name, skynet.self())
end

---Like `start`, but messages of the types in `map` arrive as the types that it gives, and are not freed.
---@param map table<integer, integer>
---@param start function
function skynet.forward_type(map, start)
    skynet.start(start)
    core.callback(function(kind, message, size, ...)
        skynet.dispatch_message(map[kind] or kind, message, size, ...)
        if not map[kind] then
            skynet.trash(message, size)
        end
    end, true)
end

---Like `start`, but `filter` may change each message's type, pointer, size, session and source.
---@param filter function
---@param start function
function skynet.filter(filter, start)
    skynet.start(start)
    core.callback(function(...)
        skynet.dispatch_message(filter(...))
    end)
end

---Has a unique service sent a `client` message from each service that ends.
---@param name string
---@param query? boolean Waits for it instead of launching it.
---@return integer
function skynet.monitor(name, query)
    local monitor = (query and skynet.queryservice or skynet.uniqueservice)(true, name)
    core.monitor(monitor)
    return monitor
end

return skynet
