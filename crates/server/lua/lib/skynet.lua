-- The part of `skynet` that is not hot. `annotations/skynet.lua` describes the rest, which is Rust.

local core = require("skynet.core")
local loader = require("skynet.require")
---@class skynet
local skynet = require("hotwick.native.skynet")

local protocols = skynet._proto

skynet.PTYPE_TEXT, skynet.PTYPE_RESPONSE, skynet.PTYPE_MULTICAST, skynet.PTYPE_CLIENT = 0, 1, 2, 3
skynet.PTYPE_SYSTEM, skynet.PTYPE_HARBOR, skynet.PTYPE_SOCKET, skynet.PTYPE_ERROR = 4, 5, 6, 7
skynet.PTYPE_QUEUE, skynet.PTYPE_DEBUG, skynet.PTYPE_LUA, skynet.PTYPE_SNAX, skynet.PTYPE_TRACE = 8, 9, 10, 11, 12

skynet.harbor, skynet.init, skynet.memlimit, skynet.stat = core.harbor, loader.init, core.memlimit, core.stat

---@class skynet.Protocol
---@field name string
---@field id integer
---@field pack? function
---@field unpack? function
---@field dispatch? function
---@field trace? boolean

---@param protocol skynet.Protocol
function skynet.register_protocol(protocol)
    local name, id = protocol.name, protocol.id
    if type(name) ~= "string" or type(id) ~= "number" or id < 0 or id > 255 then
        error("a protocol needs a name, and an id from 0 to 255", 2)
    elseif protocols[name] or protocols[id] then
        error(("the protocol %q, or its id %d, is registered already"):format(name, id), 2)
    end
    -- Rust reads these without metamethods.
    protocol.id, protocol.dispatch = id, protocol.dispatch
    protocol.pack, protocol.unpack = protocol.pack, protocol.unpack
    protocols[name], protocols[id] = protocol, protocol
end

---Sets the function that takes a protocol's messages, and gives the one before.
---@param name string|integer
---@param handler? fun(session: integer, source: integer, ...: any)
---@return function?
function skynet.dispatch(name, handler)
    local protocol = protocols[name]
    if not protocol then
        return handler and error(("there is no protocol %q; use skynet.register_protocol"):format(name), 2)
    end
    local before = protocol.dispatch
    protocol.dispatch = handler or before
    return before
end

---Takes over the duty to answer. Call the result with `true` and the answer, with `false` to fail
---the call, or with "TEST" to learn whether the caller is still there.
---@param pack? function
---@return fun(ok: boolean|"TEST", ...: any): boolean?
function skynet.response(pack)
    local request, is_answered = core.defer(), false
    return function(ok, ...)
        if not request then
            return nil
        elseif ok == "TEST" then
            return core.is_wanted(request)
        elseif is_answered then
            error("Can't response more than once", 2)
        end
        local message, size
        if ok then
            message, size = (pack or skynet.pack)(...)
        end
        is_answered = true
        return core.answer(request, ok, message, size)
    end
end

---@param start function
function skynet.init_service(start)
    local ok, failure = xpcall(function()
        loader.init_all()
        start()
    end, debug.traceback)
    core.started(not ok and tostring(failure) or nil)
end

---@param start function Runs once the main file has; `newservice` returns after it.
function skynet.start(start)
    core.callback()
    -- After a reload, other functions may use locals that only this one has captured.
    core.hooks().start = start
    skynet.timeout(0, function()
        skynet.init_service(start)
    end)
end

---@param verb string
---@param global any
---@param ... any
---@return integer
local function ask_for_unique(verb, global, ...)
    if global == true then
        return assert(skynet.call(".service", "lua", "G" .. verb, ...))
    end
    return assert(skynet.call(".service", "lua", verb, global, ...))
end

---The one service of this name, launched if need be.
---@param ... any Optionally `true`, then the name and arguments.
---@return integer
function skynet.uniqueservice(...)
    return ask_for_unique("LAUNCH", ...)
end

---Waits until something has launched the unique service of this name.
---@param ... any
---@return integer
function skynet.queryservice(...)
    return ask_for_unique("QUERY", ...)
end

---@param name string
---@return integer?
function skynet.localname(name)
    return name:sub(1, 1) == "." and core.find(name) or nil
end

---@param address integer|string
---@return string
function skynet.address(address)
    return type(address) == "number" and (":%08x"):format(address) or tostring(address)
end

---@param key string
---@param value string|number
function skynet.setenv(key, value)
    if not core.setenv(key, value) then
        error("Can't setenv exist key : " .. key, 2)
    end
end

---@return number seconds Since 1970, in hundredths.
function skynet.time()
    return skynet.starttime() + skynet.now() / 100
end

---@return string?
function skynet.yield()
    return skynet.sleep(0)
end

---@return integer
function skynet.mqlen()
    return core.stat("mqlen")
end

---A function that most services never call, and so need not hold.
---@param module string
---@param name string
---@return function
local function on_demand(module, name)
    return function(...)
        return require(module)[name](...)
    end
end

---@return skynet
local function complete()
    setmetatable(skynet, nil)
    for name, member in pairs(require("hotwick.seldom")) do
        skynet[name] = skynet[name] or member
    end
    return skynet
end

setmetatable(skynet, {
    __index = function(_, name)
        return complete()[name]
    end,
    __pairs = function()
        return pairs(complete())
    end,
})

-- The same goes for most of what skynet has in `skynet.core`.
rawset(setmetatable(core, core), "__index", on_demand("hotwick.commands", "find"))

skynet.register_protocol({ name = "lua", id = skynet.PTYPE_LUA, pack = skynet.pack, unpack = skynet.unpack })
skynet.register_protocol({ name = "response", id = skynet.PTYPE_RESPONSE })
skynet.register_protocol({ name = "error", id = skynet.PTYPE_ERROR })
skynet.register_protocol({
    name = "debug",
    id = skynet.PTYPE_DEBUG,
    pack = skynet.pack,
    unpack = skynet.unpack,
    dispatch = on_demand("skynet.debug", "dispatch"),
})

return skynet
