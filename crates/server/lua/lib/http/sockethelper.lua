-- Functions that read and write a socket, and raise `socket_error` once it has closed.

local reader = require("hotwick.http.reader")
local skynet = require("skynet")
local socket = require("skynet.socket")

local sockethelper = { close = socket.close, readall = socket.readall, shutdown = socket.shutdown }

---There is one such error, so that it can be compared. Calling it sets what it says.
sockethelper.socket_error = setmetatable({}, {
    __call = function(failure, cause)
        failure.cause = cause
        return failure
    end,
    __tostring = function(failure)
        return ("[Socket Error] : %s"):format(failure.cause or "it has closed")
    end,
})

---@param id integer
local function fail(id)
    error(sockethelper.socket_error(("socket %d has closed"):format(id)))
end

---@param id integer
---@param first? string Is read before the socket.
---@return fun(size?: integer): string
function sockethelper.readfunc(id, first)
    local function read(size)
        return not socket.invalid(id) and socket.read(id, size) or fail(id)
    end
    local buffered = first and reader.new(read, first)
    return buffered and function(size)
        return buffered:read(size)
    end or read
end

---@param id integer
---@return fun(bytes: string)
function sockethelper.writefunc(id)
    return function(bytes)
        if not socket.write(id, bytes) then
            fail(id)
        end
    end
end

---@param host string
---@param port number|string
---@param timeout? integer In hundredths of a second.
---@return integer
function sockethelper.connect(host, port, timeout)
    local attempt = {}
    skynet.fork(function()
        local ok, id, failure = pcall(socket.open, host, port)
        attempt.id, attempt.failure = ok and id, ok and failure or id
        if not skynet.wakeup(attempt) and attempt.id then
            socket.close(attempt.id)
        end
    end)
    if timeout then
        skynet.sleep(timeout, attempt)
    else
        skynet.wait(attempt)
    end
    if not attempt.id then
        local cause = ("cannot connect to %s:%s: %s"):format(host, port, attempt.failure or "timed out")
        error(sockethelper.socket_error(cause))
    end
    return attempt.id --[[@as integer]]
end

return sockethelper
