-- WebSocket servers and clients. A connection is known by its socket's number.

local connection = require("hotwick.http.connection")
local crypt = require("skynet.crypt")
local deadline = require("hotwick.deadline")
local driver = require("skynet.socketdriver")
local frames = require("hotwick.http.websocket_frames")
local httpd = require("http.httpd")
local internal = require("http.internal")
local message = require("hotwick.http.message")
local reader = require("hotwick.http.reader")
local socket = require("skynet.socket")
local sockethelper = require("http.sockethelper")

---@class http.WebSocket: http.Connection
---@field next_frame? fun(): string, string, integer?
---@field is_client? boolean
---@field addr? string
---@field real_ip? string

---@class http.WebSocketHandler
---@field connect? fun(id: integer)
---@field handshake? fun(id: integer, header: http.Header, target: string)
---@field message? fun(id: integer, payload: string, kind: "text"|"binary")
---@field ping? fun(id: integer)
---@field pong? fun(id: integer)
---@field close? fun(id: integer, status?: integer, reason?: string)
---@field error? fun(id: integer, failure: any)
---@field warning? fun(link: http.WebSocket, kibibytes: integer)

local websocket = {}

local ACCEPT_SUFFIX = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"
local LONGEST_FROM_CLIENT = 256 << 10
local HANDSHAKE_HUNDREDTHS = 30 * 100
local SWITCHING, UPGRADE_REQUIRED = 101, 426

---@type table<integer, http.WebSocket>
local links = {}

---@param id integer
---@return http.WebSocket
local function find(id)
    return links[id] or error(("%s is not an open WebSocket"):format(id), 3)
end

---@param link http.Connection
local function drop(link)
    links[link.id] = nil
    link.close()
end

---@param link http.WebSocket
---@param kind string
---@param payload? string
---@param mask? integer
local function send(link, kind, payload, mask)
    local key = mask and (">I4"):pack(mask) or link.is_client and crypt.randomkey():sub(1, 4) or nil
    link.write(frames.pack(kind, payload or "", key))
end

---The next message or control frame, answered if it must be. A peer's mistake is raised.
---@param link http.WebSocket
---@return string kind, string payload
local function receive(link)
    local kind, payload, status = assert(link.next_frame, "the handshake is not over")()
    if kind == "ping" then
        send(link, "pong", payload)
    elseif kind == "close" then
        pcall(send, link, "close", #payload >= 2 and payload:sub(1, 2) or "")
    elseif status then
        pcall(send, link, "close", (">I2"):pack(status))
        error(sockethelper.socket_error(payload))
    end
    return kind, payload
end

---@param header http.Header
---@param name string
---@param wanted string
---@return boolean
local function lists(header, name, wanted)
    for item in message.joined(header[name]):lower():gmatch("[^%s,]+") do
        if item == wanted then
            return true
        end
    end
    return false
end

---@param key string
---@return string
local function accept_value(key)
    return crypt.base64encode(crypt.sha1(key .. ACCEPT_SUFFIX))
end

---@param method string
---@param header http.Header
---@return integer? status, string? cause
local function refusal(method, header)
    if not lists(header, "upgrade", "websocket") or not lists(header, "connection", "upgrade") then
        return UPGRADE_REQUIRED, "This address takes only WebSocket connections"
    elseif method ~= "GET" or not header.host then
        return message.BAD, "A WebSocket begins with a GET that has a Host"
    elseif header["sec-websocket-version"] ~= "13" then
        return message.BAD, "Sec-WebSocket-Version must be 13"
    elseif not message.joined(header["sec-websocket-key"]):find("^" .. ("[%w+/]"):rep(22) .. "==$") then
        return message.BAD, "Sec-WebSocket-Key must be 16 bytes in base64"
    elseif header["sec-websocket-protocol"] and not lists(header, "sec-websocket-protocol", "chat") then
        return message.BAD, "The only subprotocol is chat"
    end
end

---Answers a client's request, and gives its header and target if that was accepted.
---@param link http.WebSocket
---@param upgrade? { method: string, url: string, header: http.Header } The request, if it has been read.
---@return http.Header?, string?
local function shake_hands(link, upgrade)
    local _ <close> = deadline(link.id, HANDSHAKE_HUNDREDTHS)
    if link.init then
        link.init()
    end
    local source, ok = reader.new(link.read), true
    local method, target, header
    if upgrade then
        method, target, header = upgrade.method, upgrade.url, upgrade.header
    else
        ok, method, target, header = pcall(message.read_request, source)
    end
    local status, cause
    if ok then
        status, cause = refusal(method, header)
    else
        status, cause = message.status_of(method) or error(method, 0), tostring(method)
    end
    if status then
        httpd.write_response(link.write, status, cause)
        return nil
    end
    link.real_ip, link.next_frame = header["x-real-ip"] --[[@as string?]], frames.reader(source, LONGEST_FROM_CLIENT)
    httpd.write_response(link.write, SWITCHING, nil, {
        Upgrade = "websocket",
        Connection = "Upgrade",
        ["Sec-WebSocket-Accept"] = accept_value(message.joined(header["sec-websocket-key"])),
        ["Sec-WebSocket-Protocol"] = header["sec-websocket-protocol"] and "chat",
    })
    return header, target
end

---@param link http.WebSocket
---@param tell fun(event: string, ...: any)
---@param upgrade? table
local function serve(link, tell, upgrade)
    tell("connect")
    local header, target = shake_hands(link, upgrade)
    if header then
        tell("handshake", header, target)
    end
    while header and links[link.id] do
        local kind, payload = receive(link)
        if kind == "close" then
            local status = #payload >= 2 and (">I2"):unpack(payload) or nil
            tell("close", status, status and payload:sub(3))
            return
        elseif kind == "ping" or kind == "pong" then
            tell(kind)
        else
            tell("message", payload, kind)
        end
    end
    tell("close")
end

---Serves a connection until it closes. Gives false and the error if a handler, or TLS, raised one.
---@param id integer
---@param handler? http.WebSocketHandler
---@param scheme? "ws"|"wss"
---@param peer? string
---@param options? { upgrade: table? }
---@return boolean, any
function websocket.accept(id, handler, scheme, peer, options)
    assert(scheme == nil or scheme == "ws" or scheme == "wss", "a WebSocket's scheme is ws or wss")
    local upgrade, handlers = options and options.upgrade, handler or {}
    if not upgrade then
        local started, failure = socket.start(id)
        if not started then
            return false, failure
        end
    end
    local is_made, link = pcall(connection.accept, id, scheme == "wss")
    ---@cast link http.WebSocket
    if not is_made or socket.invalid(id) then
        socket.close(id)
        return false, is_made and "socket closed" or link
    end
    local function tell(event, ...)
        return handlers[event] and handlers[event](id, ...)
    end
    links[id], link.addr = link, peer
    socket.warning(id, handlers.warning and function(_, kibibytes)
        handlers.warning(link, kibibytes)
    end)
    local ok, failure = xpcall(serve, debug.traceback, link, tell, upgrade)
    local was_closed_here = not links[id]
    drop(link)
    if failure ~= sockethelper.socket_error then
        return ok, failure
    elseif was_closed_here then
        tell("close")
    else
        tell("error", failure)
    end
    return true
end

---@param link http.WebSocket
---@param target string
---@param extra? table<string, any>
local function greet(link, target, extra)
    local key = crypt.base64encode(crypt.randomkey() .. crypt.randomkey())
    local header = { Upgrade = "websocket", Connection = "Upgrade" }
    header["Sec-WebSocket-Version"], header["Sec-WebSocket-Key"] = "13", key
    for name, value in pairs(extra or {}) do
        header[name] = header[name] and error(("a WebSocket sets the header %s itself"):format(name), 0) or value
    end
    if link.init then
        link.init()
    end
    local status, unread, fields = internal.request(link, "GET", link.addr, target, nil, header)
    if status ~= SWITCHING or not lists(fields, "upgrade", "websocket") then
        error(("%s answered the WebSocket handshake with status %d"):format(link.addr, status), 0)
    elseif fields["sec-websocket-accept"] ~= accept_value(key) then
        error(("%s gave the wrong Sec-WebSocket-Accept"):format(link.addr), 0)
    end
    link.next_frame = frames.reader(reader.new(link.read, unread), driver.RECEIVE_LIMIT)
end

---@param url string
---@param header? table<string, any>
---@param timeout? integer In hundredths of a second: for connecting, and again for the handshake.
---@return integer id
function websocket.connect(url, header, timeout)
    local secure, authority, target = url:match("^ws(s?)://([^/?]+)/?(.*)$")
    if not secure then
        error(("%q does not begin with ws:// or wss:// and a host"):format(url), 2)
    end
    local link = connection.open(authority, secure == "s", timeout) --[[@as http.WebSocket]]
    local _ <close> = deadline(link.id, timeout or HANDSHAKE_HUNDREDTHS)
    link.addr, link.is_client = authority, true
    local ok, failure = pcall(greet, link, "/" .. target, header)
    if not ok then
        drop(link)
        error(message.status_of(failure) and ("%s sent %s"):format(authority, failure) or failure, 0)
    end
    links[link.id] = link
    return link.id
end

---@param id integer
---@return string|false payload, string? closing The payload of the peer's close.
function websocket.read(id)
    local link = find(id)
    while true do
        local ok, kind, payload = pcall(receive, link)
        if not ok then
            drop(link)
            error(kind, 0)
        elseif kind == "close" then
            drop(link)
            return false, payload
        elseif kind == "text" or kind == "binary" then
            return payload
        end
    end
end

---@param id integer
---@param payload string
---@param kind? "text"|"binary"
---@param mask? integer A client picks one at random if there is none.
function websocket.write(id, payload, kind, mask)
    assert(kind == nil or kind == "text" or kind == "binary", "a message is text or binary")
    send(find(id), kind or "text", payload, mask)
end

---@param id integer
function websocket.ping(id)
    send(find(id), "ping")
end

---@param id integer
---@param status? integer
---@param reason? string Cut to what a close can carry.
function websocket.close(id, status, reason)
    local link = links[id]
    if link then
        pcall(send, link, "close", status and ((">I2"):pack(status) .. (reason or "")):sub(1, frames.LONGEST_CONTROL))
        drop(link)
    end
end

---@param id integer
---@return boolean
function websocket.is_close(id)
    return not links[id]
end

---@param id integer
---@return string?
function websocket.addrinfo(id)
    return find(id).addr
end

---What the request's X-Real-IP says, which only a proxy of your own makes true.
---@param id integer
---@return string?
function websocket.real_ip(id)
    return find(id).real_ip
end

return websocket
