-- Runs the snax service whose name is its argument.

local profile = require("skynet.profile")
local skynet = require("skynet")
local snax = require("skynet.snax")

local name = ...

local loader_path = skynet.getenv("snax_loader")
local methods, pattern = require("snax.interface")(name, _G, loader_path and assert(dofile(loader_path)))
_G.SERVICE_NAME, _G.SERVICE_PATH = name, (pattern or ""):match("^[^?]*") .. name .. "/"
package.path = _G.SERVICE_PATH .. "?.lua;" .. package.path

---@type table<string, { count: integer, time: number }>
local costs = {}
local has_started = false

local function nothing() end

local system = {}

function system.init(body, ...)
    assert(not has_started, "Already init")
    local ok, failure = xpcall(body, debug.traceback, ...)
    if not ok then
        -- Nothing has its address, so nothing else could end it.
        skynet.timeout(0, skynet.exit)
        error(failure, 0)
    end
    has_started = true
    skynet.info_func(function()
        return costs
    end)
    skynet.ret()
end

function system.exit(body, ...)
    body(...)
    skynet.ret()
    skynet.exit()
end

function system.hotfix(_, ...)
    skynet.retpack(require("snax.hotfix")(methods, ...))
end

function system.profile()
    skynet.retpack(costs)
end

local function respond(body, ...)
    skynet.retpack(body(...))
end

local function dispatch(_, _, place, ...)
    local method = methods[place] or error(("%s has no method %s; has its file changed?"):format(name, place))
    local group, method_name, body = method[2], method[3], method[4] or nothing
    if group == "system" then
        return system[method_name](body, ...)
    end
    assert(has_started, "Init first")
    local cost = costs[method_name] or { count = 0, time = 0.0 }
    costs[method_name] = cost
    profile.start()
    local ok, failure
    if group == "accept" then
        ok, failure = xpcall(body, debug.traceback, ...)
    else
        ok, failure = xpcall(respond, debug.traceback, body, ...)
    end
    cost.count, cost.time = cost.count + 1, cost.time + profile.stop()
    if not ok then
        error(failure, 0)
    end
end

---Lets other nodes call it, since they send by the `lua` protocol.
function snax.enablecluster()
    skynet.dispatch("lua", dispatch)
end

skynet.start(function()
    skynet.dispatch("snax", dispatch)
end)
