-- The `debug` protocol, by which the console looks into any service.

local skynet = require("skynet")

local protocol = {}

---@type function?
local describe

---@type table<string, function>
local commands = {
    EXIT = skynet.exit,
    PING = skynet.ret,
    TERM = require("skynet.core").term,
    -- Never answered, so the call fails when this service ends.
    LINK = skynet.response,
}

function commands.MEM()
    skynet.retpack(collectgarbage("count"))
end

function commands.GC()
    local before = collectgarbage("count")
    collectgarbage()
    skynet.error(("GC %.2f Kb -> %.2f Kb"):format(before, collectgarbage("count")))
    skynet.ret()
end

function commands.STAT()
    local stat = skynet.stat
    skynet.retpack({ task = skynet.task(), mqlen = stat("mqlen"), cpu = stat("cpu"), message = stat("message") })
end

---@param session? integer|"init"
function commands.TASK(session)
    local tasks = {}
    local one = skynet.task(session or tasks)
    skynet.retpack(not session and tasks or one)
end

function commands.UNIQTASK()
    skynet.retpack(skynet.uniqtask())
end

---@param thread string
function commands.KILLTASK(thread)
    skynet.retpack(not skynet.killthread(thread) and "Not found" or nil)
end

---@param ... any
function commands.INFO(...)
    if describe then
        skynet.retpack(describe(...))
    else
        skynet.retpack(nil)
    end
end

---@param name string
function commands.SUPPORT(name)
    skynet.retpack(skynet.dispatch(name) ~= nil)
end

---@param name? string|boolean The protocol, or for `lua` the flag.
---@param on? boolean
function commands.TRACELOG(name, on)
    if type(name) == "string" then
        skynet.traceproto(name, on)
    else
        skynet.traceproto("lua", name)
    end
    skynet.ret()
end

---@param on boolean
function commands.LOG(on)
    require("hotwick.native.operations").journal(on)
    skynet.ret()
end

---@param source string
---@param file? string
---@param ... any
function commands.RUN(source, file, ...)
    local ok, printed = require("skynet.inject")(skynet, source, file, table.pack(...))
    skynet.retpack(ok, table.concat(printed, "\n"))
end

---@param is_trial boolean
function commands.RELOAD(is_trial)
    skynet.retpack(require("hotwick.reloader").reload(is_trial))
end

---@param callback function What the console's `info` shows.
function protocol.info_func(callback)
    describe = callback
end

---@param name string
---@param command function
function protocol.reg_debugcmd(name, command)
    commands[name] = command
end

---@param name string
---@param ... any
function protocol.dispatch(_, _, name, ...)
    local command = commands[name] or error(("there is no debug command %q"):format(name))
    command(...)
end

return protocol
