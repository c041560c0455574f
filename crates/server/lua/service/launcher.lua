-- `.launcher`: lists, measures and kills services. `skynet.newservice` launches without it.

local core = require("skynet.core")
local skynet = require("skynet.manager")

local commands = {}

---@return table<string, string>
function commands.LIST()
    local list = {}
    for address, command in pairs(core.services()) do
        list[skynet.address(address)] = "snlua " .. command
    end
    return list
end

---Each service's answer to a debug command, or "ERROR" or "TIMEOUT".
---@param command string
---@param timeout? integer
---@return table<string, any>
local function ask_all(command, timeout)
    local requests, answers = skynet.request(), {}
    for address in pairs(commands.LIST()) do
        requests:add({ address, "debug", command })
        answers[address] = "TIMEOUT"
    end
    for request, results in requests:select(timeout) do
        answers[request[1]] = results and results[1] or "ERROR"
    end
    return answers
end

---@param timeout? integer
---@return table<string, any>
function commands.STAT(timeout)
    return ask_all("STAT", timeout)
end

---@param timeout? integer
---@return table<string, string>
function commands.MEM(timeout)
    local names, sizes = commands.LIST(), ask_all("MEM", timeout)
    for address, size in pairs(sizes) do
        sizes[address] = ("%s (%s)"):format(math.type(size) and ("%.2f Kb"):format(size) or size, names[address])
    end
    return sizes
end

---@param timeout? integer
---@return table<string, string>
function commands.GC(timeout)
    for address in pairs(core.services()) do
        skynet.send(address, "debug", "GC")
    end
    return commands.MEM(timeout)
end

---@param address integer|string
---@return table<string, string>
function commands.KILL(address)
    local name = skynet.address(core.find(address) or address)
    local killed = { [name] = tostring(commands.LIST()[name]) }
    skynet.kill(address)
    return killed
end

---@param kind string
---@param ... string
---@return integer?
function commands.LAUNCH(kind, ...)
    if kind == "snlua" then
        return skynet.newservice(...)
    end
    return core.launch(kind)
end

skynet.start(function()
    skynet.dispatch("lua", function(_, _, name, ...)
        local command = commands[name:upper()]
        skynet.retpack(not command and { "Unknown command" } or command(...))
    end)
end)
