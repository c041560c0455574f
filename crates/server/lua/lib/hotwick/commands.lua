-- The functions of skynet's `skynet.core` that Hotwick's own Lua has no use for.

local core = require("skynet.core")
local operations = require("hotwick.native.operations")
local skynet = require("skynet.manager")

local rest = { redirect = operations.redirect }

for name in ("error genid hpc now pack packstring tostring trash unpack"):gmatch("%S+") do
    rest[name] = skynet[name]
end

---@param address? integer
---@return string?
local function written(address)
    return address and skynet.address(address)
end

---@type table<string, fun(argument: string): any>
local commands = { GETENV = skynet.getenv, STARTTIME = skynet.starttime, STAT = core.stat, TIMEOUT = operations.timer }

function commands.ABORT()
    core.abort()
end

function commands.EXIT()
    core.kill(skynet.self())
end

function commands.KILL(address)
    core.kill(address)
end

function commands.LAUNCH(command)
    return written(skynet.launch(command))
end

function commands.LOGOFF(address)
    skynet.send(address, "debug", "LOG", false)
end

function commands.LOGON(address)
    skynet.send(address, "debug", "LOG", true)
end

function commands.MONITOR(address)
    core.monitor(address)
end

function commands.NAME(argument)
    local name, address = argument:match("^(%S+)%s+(%S+)")
    return name and core.name(name, address) and name:gsub("^%.", "") or nil
end

function commands.QUERY(name)
    return written(skynet.localname(name))
end

function commands.REG(name)
    if name == "" then
        return written(skynet.self())
    end
    return commands.NAME(name .. " " .. written(skynet.self()))
end

function commands.SETENV(argument)
    local key, value = argument:match("^(%S+) (.*)")
    core.setenv(key, value)
end

function commands.SIGNAL(argument)
    core.signal(argument:match("%S+"))
end

---@param name string
---@param argument? string|integer
---@return string?
function rest.command(name, argument)
    local command = commands[name] or error(("there is no command %q"):format(name), 2)
    local result = command(tostring(argument or ""))
    return result and tostring(result)
end

---@param name string
---@param argument? string|integer
---@return number?
function rest.intcommand(name, argument)
    return tonumber(rest.command(name, argument) or "")
end

---@param name string
---@param argument? string|integer
---@return integer?
function rest.addresscommand(name, argument)
    return tonumber((rest.command(name, argument) or ""):match("^:(%x+)$") or "", 16)
end

return {
    ---The `__index` of `skynet.core`.
    ---@param name string
    ---@return function?
    find = function(_, name)
        return rest[name]
    end,
}
