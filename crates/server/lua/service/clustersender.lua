-- Carries this node's requests to one other, over one connection.
--
-- A node that has frozen or lost its network closes nothing. So while calls wait and it is silent, it is
-- asked for a name that nobody has. Any node that lives refuses that at once, however slow the calls are.

local core = require("skynet.core")
local driver = require("skynet.socketdriver")
local frames = require("hotwick.cluster.frames")
local skynet = require("skynet")
local socketchannel = require("skynet.socketchannel")

local node = ...

local DEFAULT_SECONDS = 30
local LOOKS_PER_TIMEOUT = 4
local LAST_SESSION = 0x7fffffff

local seconds = tonumber(skynet.getenv("cluster_timeout") or DEFAULT_SECONDS)
assert(seconds and seconds > 0, "cluster_timeout is a number of seconds, above 0")
local timeout = math.ceil(seconds * 100)

---@type skynet.Channel?
local channel
-- With no channel: why requests fail, or nil while they should wait, and the tokens of those that do.
local absence, waiting = nil, {}
local last_session, calls, silent_looks = 0, 0, 0
local has_begun, is_watching = false, false

---@param stream table
---@return integer, boolean?, string?
local function read_answer(stream)
    stream.take = stream.take or frames.answer_reader(driver.RECEIVE_LIMIT)
    while true do
        local session, ok, message = stream.take(stream:read(driver.header(stream:read(2))))
        silent_looks = 0
        if session then
            return session, ok, message
        end
    end
end

---@return skynet.Channel
local function find_channel()
    if not channel and not absence then
        local token = {}
        waiting[#waiting + 1] = token
        skynet.sleep(timeout, token)
    end
    return channel or error(absence or ("it has had no address for %g seconds"):format(seconds), 0)
end

---@param address integer|string
---@param message string
---@param is_one_way? boolean
---@return string?
local function transmit(address, message, is_one_way)
    assert(#message <= driver.RECEIVE_LIMIT, "the message is over socket_receive_limit")
    last_session = last_session % LAST_SESSION + 1
    local session, tag = last_session, not is_one_way and skynet.tracetag()
    local first, more = frames.request(address, session, message, is_one_way)
    if tag then
        skynet.tracelog(tag, "cluster " .. node)
        first = frames.trace(tag) .. first
    end
    return find_channel():request(first, not is_one_way and session or nil, more)
end

local function watch()
    silent_looks = 0
    while calls > 0 do
        skynet.sleep(math.ceil(timeout / LOOKS_PER_TIMEOUT))
        silent_looks = calls > 0 and channel and channel.link and silent_looks + 1 or 0
        if silent_looks == LOOKS_PER_TIMEOUT // 2 then
            skynet.fork(pcall, transmit, 0, skynet.packstring(""))
        elseif channel and silent_looks > LOOKS_PER_TIMEOUT then
            silent_looks = 0
            channel:drop(("it has been silent for %g seconds (cluster_timeout)"):format(seconds))
        end
    end
    is_watching = false
end

---@param failure any
---@return string
local function explain(failure)
    local cause = failure == socketchannel.error and (channel and channel.failure or "the connection closed")
    return ("node %s: %s"):format(node, cause or failure)
end

---@param message string|lightuserdata
---@param size? integer
---@return string
local function text_of(message, size)
    local text = skynet.tostring(message, size)
    skynet.trash(message, size)
    return text
end

local commands = {}

function commands.req(address, ...)
    calls = calls + 1
    if not is_watching then
        is_watching = true
        skynet.fork(watch)
    end
    local ok, result = pcall(transmit, address, text_of(...))
    calls = calls - 1
    if ok then
        return skynet.ret(result)
    end
    core.answer(core.defer() or 0, false, explain(result))
end

function commands.push(address, ...)
    local ok, failure = pcall(transmit, address, text_of(...), true)
    return ok or skynet.error("A send is lost:", explain(failure))
end

---From `clusterd`.
---@param host? string|false False if the node is down, and nil if it is unknown.
---@param port? string
---@param refuses_to_wait boolean
function commands.locate(host, port, refuses_to_wait)
    local before = channel
    if before and before.__host == host and before.__port == port then
        return
    end
    absence = host == false and "it is marked as down" or refuses_to_wait and "it is absent from the cluster" or nil
    channel = host and socketchannel.channel({ host = host, port = port or 0, response = read_answer, nodelay = true })
        or nil
    if channel or absence then
        for _, token in ipairs(waiting) do
            skynet.wakeup(token)
        end
        waiting = {}
    else
        skynet.error(("Waiting for the address of the node %s"):format(node))
    end
    return before and before:close()
end

-- Nothing waits for this service to start, so it takes requests from the first. It does nothing before
-- one comes, since it may be the loser of two that were launched together.
skynet.dispatch("lua", function(_, _, name, ...)
    if not has_begun then
        has_begun = true
        skynet.fork(function()
            skynet.send(skynet.uniqueservice("clusterd"), "lua", "watch", node)
        end)
    end
    commands[name](...)
end)
core.callback()
