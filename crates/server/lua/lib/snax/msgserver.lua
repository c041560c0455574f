-- A gate for users that have logged in, who may reconnect and ask again for the answers that they missed.
--
-- The packets, with numbers big-endian:
--
--     client   username:index:base64(hmac), where index grows with each connection
--     server   a status, such as "200 OK"
--     client   request | session (4 bytes)
--     server   answer | 1, or 0 if it failed | session (4 bytes)

local crypt = require("skynet.crypt")
local driver = require("skynet.socketdriver")
local gateserver = require("snax.gateserver")
local netpack = require("skynet.netpack")
local skynet = require("skynet")

---@class snax.MessageSettings
---@field login_handler function
---@field logout_handler function
---@field kick_handler function
---@field request_handler fun(username: string, request: string): string?
---@field register_handler fun(server: string): ...
---@field disconnect_handler? fun(username: string)
---@field expired_number? integer How many answers are kept at least.

---@class snax.User
---@field name string
---@field secret string
---@field index number That of its latest connection.
---@field id? integer Its socket.
---@field peer? string
---@field running table<string, integer> By session, the socket that each answer will go to.
---@field recent table<string, { packet: string, id: integer }> Answers by session, and where each last went.
---@field older table<string, { packet: string, id: integer }>
---@field recent_count integer

local DEFAULT_KEPT_ANSWERS = 128
local SESSION_SIZE = 4
local WELCOME = "200 OK"

local msgserver = {}

---@type snax.MessageSettings
local settings
---@type table<string, snax.User>, table<integer, snax.User>
local by_name, by_socket = {}, {}
-- The peers of the sockets that have yet to say who they are.
local strangers = {}

---@param uid string
---@param subid any
---@param server string
---@return string
function msgserver.username(uid, subid, server)
    local encode = crypt.base64encode
    return encode(uid) .. "@" .. encode(server) .. "#" .. encode(tostring(subid))
end

---@param username string
---@return string uid, string subid, string server
function msgserver.userid(username)
    local uid, server, subid = username:match("^(.-)@(.-)#(.*)$")
    return crypt.base64decode(uid), crypt.base64decode(subid), crypt.base64decode(server)
end

---@param user? snax.User
local function hang_up(user)
    if user and user.id then
        gateserver.closeclient(user.id)
        by_socket[user.id], user.id, user.peer = nil, nil, nil
    end
end

---@param username string
---@param secret string
function msgserver.login(username, secret)
    assert(not by_name[username], "this user has logged in already")
    by_name[username] =
        { name = username, secret = secret, index = 0, running = {}, recent = {}, older = {}, recent_count = 0 }
end

---@param username string
function msgserver.logout(username)
    hang_up(by_name[username])
    by_name[username] = nil
end

---@param username string
---@return string?
function msgserver.ip(username)
    return by_name[username] and by_name[username].peer
end

---@param id integer
---@param peer string
---@param greeting string
---@return string status
local function greet(id, peer, greeting)
    local signed, name, digits, signature = greeting:match("^(([^:]*):(%d+)):([^:]*)$")
    local user, is_base64, hmac = by_name[name], pcall(crypt.base64decode, signature)
    if not is_base64 then
        return "400 Bad Request"
    elseif not user then
        return "404 User Not Found"
    elseif tonumber(digits) <= user.index then
        return "403 Index Expired"
    elseif hmac ~= crypt.hmac_hash(user.secret, signed) then
        return "401 Unauthorized"
    end
    hang_up(user)
    by_socket[id], user.id, user.peer, user.index = user, id, peer, tonumber(digits) or 0
    return WELCOME
end

---@param user snax.User
---@param session string
---@param id integer
---@param packet string
local function send_and_keep(user, session, id, packet)
    if user.recent_count >= (settings.expired_number or DEFAULT_KEPT_ANSWERS) then
        user.older, user.recent, user.recent_count = user.recent, {}, 0
    end
    user.recent[session], user.recent_count = { packet = packet, id = id }, user.recent_count + 1
    driver.send(id, packet)
end

---@param user snax.User
---@param request string
---@param session string
---@return string packet
local function run(user, request, session)
    return (">s2"):pack((settings.request_handler(user.name, request) or "") .. "\1" .. session)
end

---@param user snax.User
---@param id integer
---@param packet string
local function serve(user, id, packet)
    local request, session = packet:sub(1, -SESSION_SIZE - 1), packet:sub(-SESSION_SIZE)
    local kept = user.recent[session] or user.older[session]
    if user.running[session] then
        user.running[session] = id
        return
    -- On one connection, a session that has been answered is free for a new request.
    elseif kept and kept.id ~= id then
        return send_and_keep(user, session, id, kept.packet)
    end
    user.running[session] = id
    local ok, answer = pcall(run, user, request, session)
    if not ok then
        skynet.error(answer)
    end
    id, user.running[session] = user.running[session], nil
    send_and_keep(user, session, id, ok and answer or (">s2"):pack("\0" .. session))
end

local handler = {}

function handler.open(_, gate)
    return settings.register_handler(gate.servername or error("a message server needs a servername"))
end

function handler.command(name, _, ...)
    local is_known = name == "login" or name == "logout" or name == "kick"
    return (is_known and settings[name .. "_handler"] or error(("there is no command %s"):format(name)))(...)
end

function handler.connect(id, peer)
    strangers[id] = peer
    gateserver.openclient(id)
end

function handler.message(id, pointer, size)
    local packet, peer = netpack.tostring(pointer, size), strangers[id]
    if peer then
        local status = greet(id, peer, packet)
        strangers[id] = nil
        driver.send(id, netpack.pack(status))
        return status == WELCOME or gateserver.closeclient(id)
    elseif by_socket[id] and size >= SESSION_SIZE then
        return serve(by_socket[id], id, packet)
    end
    skynet.error(("socket %d is closed: it sent a request with no session"):format(id))
    gateserver.closeclient(id)
end

function handler.disconnect(id)
    local user = by_socket[id]
    strangers[id], by_socket[id] = nil, nil
    gateserver.closeclient(id)
    if user and settings.disconnect_handler then
        settings.disconnect_handler(user.name)
    end
    if user and user.id == id then
        user.id, user.peer = nil, nil
    end
end

---@param given snax.MessageSettings
function msgserver.start(given)
    for _, name in ipairs({ "login", "logout", "kick", "request", "register" }) do
        assert(given[name .. "_handler"], "a message server needs " .. name .. "_handler")
    end
    settings = given
    gateserver.start(handler)
end

skynet.register_protocol({ name = "client", id = skynet.PTYPE_CLIENT })

return msgserver
