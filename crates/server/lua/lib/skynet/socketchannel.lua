-- A client's connection that many coroutines share, and that is opened again when it is next needed.

local driver = require("skynet.socketdriver")
local link = require("hotwick.link")
local skynet = require("skynet")
local socket = require("skynet.socket")

---@class skynet.ChannelSettings
---@field host string
---@field port integer|string
---@field backup? (string|{ host: string, port: integer })[] Tried in turn when the host fails.
---@field auth? fun(channel: skynet.Channel) Runs on each new connection, before any other request.
---@field response? fun(stream: table): any, any, any, any A session, success, the answer, and whether more follows.
---@field nodelay? boolean
---@field overload? fun(is_overloaded: boolean)
---@field socket_read? function
---@field socket_readline? function

---Database drivers read `__host` and `__port`.
---@class skynet.Channel
---@field __host string
---@field __port integer|string
---@field settings skynet.ChannelSettings
---@field streams table
---@field backup? table
---@field link? hotwick.Link
---@field is_closed? boolean
---@field is_overloaded? boolean
---@field has_moved? boolean Its host has been changed while it connected.
---@field attempt? { owner: thread, [integer]: table } The coroutine that connects, and the tokens that wait for it.
---@field failure? any Why it last could not connect.
local channel = {}
channel.__index = channel

local socketchannel = { error = link.BROKEN }

local RETRY_STEP, LONGEST_RETRY = 100, 1000
local NO_MORE = {}

local function read(stream, size)
    return socket.read(stream[1], size) or error(link.BROKEN)
end

local function read_line(stream, separator)
    return socket.readline(stream[1], separator) or error(link.BROKEN)
end

---@param settings skynet.ChannelSettings
---@return skynet.Channel
function socketchannel.channel(settings)
    local methods = { read = settings.socket_read or read, readline = settings.socket_readline or read_line }
    return setmetatable({
        __host = settings.host or error("a channel needs a host", 2),
        __port = settings.port or error("a channel needs a port", 2),
        settings = settings,
        streams = { __index = methods },
        backup = settings.backup,
    }, channel)
end

---@param self skynet.Channel
---@return boolean
local function is_linked(self)
    return self.link ~= nil and self.link.is_open and socket.disconnected(self.link.id) == false
end

---@param self skynet.Channel
---@param is_overloaded boolean
local function set_overloaded(self, is_overloaded)
    if is_overloaded ~= (self.is_overloaded or false) then
        self.is_overloaded = is_overloaded
        skynet.fork(self.settings.overload, is_overloaded)
    end
end

---@param self skynet.Channel
---@param host string
---@param port integer|string
---@return any failure
local function try_address(self, host, port)
    local settings, id, failure = self.settings, socket.open(host, port)
    if not id or self.has_moved or self.is_closed then
        return id and socket.close(id) or failure
    elseif settings.nodelay then
        driver.nodelay(id)
    end
    if settings.overload then
        set_overloaded(self, false)
        socket.warning(id, function(_, kibibytes)
            set_overloaded(self, kibibytes > 0)
        end)
    end
    self.__host, self.__port, self.link = host, port, link.new(id, self.streams, settings.response)
    if settings.auth then
        local ok, cause = pcall(settings.auth, self)
        if not ok then
            self:drop()
            return ("auth failed: %s"):format(cause)
        end
    end
end

---Tries the host and then each backup once. `auth` may add backups, or move it to another host.
---@param self skynet.Channel
local function try_addresses(self)
    local tried = {}
    local function next_address()
        for _, address in ipairs({ self.__host, table.unpack(self.backup or {}) }) do
            local pair = type(address) == "table" and address or { host = address }
            local host, port = pair.host, pair.port or self.__port
            if not tried[host .. ":" .. port] then
                tried[host .. ":" .. port] = true
                return host, port
            end
        end
    end
    for host, port in next_address do
        self.has_moved = false
        self.failure = try_address(self, host, port)
        if self.is_closed or is_linked(self) then
            return
        end
        self:drop()
    end
end

---@param self skynet.Channel
---@param once? boolean
local function open(self, once)
    local delay = 0
    self:drop()
    try_addresses(self)
    while not (once or self.is_closed or is_linked(self)) do
        skynet.error(("socket: will try %s:%s again (%s)"):format(self.__host, self.__port, self.failure))
        skynet.sleep(delay)
        delay = math.min(delay + RETRY_STEP, LONGEST_RETRY)
        try_addresses(self)
    end
end

---Gives whether it is connected, or false if it is closed. Coroutines go on in the order that they came.
---@param self skynet.Channel
---@param once? boolean
---@return boolean
local function ensure_link(self, once)
    local attempt = self.attempt
    if attempt and attempt.owner ~= coroutine.running() then
        table.insert(attempt, {})
        skynet.wait(attempt[#attempt])
    elseif not attempt and not self.is_closed and not is_linked(self) then
        self.attempt = { owner = coroutine.running() }
        -- However this coroutine ends, the others are not left waiting.
        local _ <close> = setmetatable(self.attempt, {
            __close = function(ended)
                self.attempt = nil
                for _, token in ipairs(ended) do
                    skynet.wakeup(token)
                end
            end,
        })
        open(self, once)
    end
    if not self.is_closed and not is_linked(self) then
        skynet.error(("Connect to %s:%s failed (%s)"):format(self.__host, self.__port, self.failure or "it closed"))
        error(link.BROKEN)
    end
    return not self.is_closed
end

---@param once? boolean Otherwise it tries until it succeeds or is closed.
---@return boolean
function channel:connect(once)
    self.is_closed = false
    return ensure_link(self, once)
end

---@param request skynet.Bytes
---@param expected? any A session, or the function that reads the answer. With neither, it does not wait.
---@param more? string[] Further parts. All are then sent at low priority.
---@return any
function channel:request(request, expected, more)
    assert(ensure_link(self, true), "the channel is closed")
    local current, write = self.link, more and socket.lwrite or socket.write
    ---@cast current hotwick.Link
    local is_sent = write(current.id, request)
    for _, part in ipairs(more or NO_MORE) do
        is_sent = is_sent and write(current.id, part)
    end
    if not is_sent then
        current:close()
        error(link.BROKEN)
    elseif expected ~= nil then
        return current:wait(expected)
    end
end

---Waits for an answer, with no request.
---@param expected any
---@return any
function channel:response(expected)
    assert(ensure_link(self), "the channel is closed")
    return self.link:wait(expected)
end

---Ends the connection and fails what waits on it. The next request opens another.
---@param cause? string
function channel:drop(cause)
    local dropped = self.link
    self.link = nil
    return dropped and dropped:close(cause)
end

function channel:close()
    self.is_closed = true
    self:drop()
end

---@param host string
---@param port? integer|string
function channel:changehost(host, port)
    self.__host, self.__port, self.has_moved = host, port or self.__port, true
    self:drop()
end

---@param backup? table
function channel:changebackup(backup)
    self.backup = backup
end

channel.__gc = channel.close

return socketchannel
