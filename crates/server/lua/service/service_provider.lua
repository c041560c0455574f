-- Keeps the services of `skynet.service`. Each answer is a result, or nil and why there is none.

local core = require("skynet.core")
local skynet = require("skynet")

---@type table<string, integer>, table<string, true>, table<string, function[]>
local addresses, starting, waiting = {}, {}, {}

local commands = {}

---@param name string
---@return integer?
local function running(name)
    return addresses[name] and core.is_alive(addresses[name]) and addresses[name] or nil
end

---@param name string
function commands.query(name)
    if running(name) then
        skynet.retpack(addresses[name])
    else
        waiting[name] = waiting[name] or {}
        table.insert(waiting[name], skynet.response())
    end
end

---@param name string
---@param ... any The main function's code, and its arguments.
function commands.launch(name, ...)
    commands.query(name)
    if starting[name] or not waiting[name] then
        return
    end
    starting[name] = true
    local ok, result = pcall(skynet.newservice, "service_cell", name)
    local address = ok and result or nil
    if address then
        ok, result = pcall(skynet.call, address, "lua", ...)
        if not ok then
            core.kill(address)
        end
    end
    local responses = waiting[name]
    addresses[name], starting[name], waiting[name] = ok and address or nil, nil, nil
    for _, respond in ipairs(responses) do
        respond(true, addresses[name], not ok and ("service %s did not start: %s"):format(name, result) or nil)
    end
end

---@param name string
function commands.close(name)
    local address = running(name)
    addresses[name] = nil
    if address then
        core.kill(address)
    end
    skynet.retpack(address ~= nil)
end

skynet.start(function()
    skynet.dispatch("lua", function(_, _, command, ...)
        commands[command](...)
    end)
    skynet.info_func(function()
        local names = {}
        for name, address in pairs(addresses) do
            names[skynet.address(address)] = { name = name }
        end
        return names
    end)
end)
