-- A login service. The first copy listens, and launches more copies of its own file to check tokens.
--
-- Each line is base64 but the last:
--
--     server   a challenge of 8 bytes
--     client   its public key
--     server   its public key; both ends now have the secret
--     client   hmac64(challenge, secret)
--     client   its token, encrypted with DES and the secret
--     server   "200 " and the subid in base64, or one of `REFUSALS`

local crypt = require("skynet.crypt")
local deadline = require("hotwick.deadline")
local skynet = require("skynet.manager")
local socket = require("skynet.socket")

---@class snax.LoginSettings
---@field port integer|string
---@field host? string
---@field name? string
---@field instance? integer How many services check tokens.
---@field multilogin? boolean Whether one user's logins may overlap.
---@field auth_handler fun(token: string): any, any The server and the user.
---@field login_handler fun(server: any, user: any, secret: string): any The subid.
---@field command_handler fun(name: string, ...: any): ...

local REFUSALS = { token = "401 Unauthorized", login = "403 Forbidden", overlap = "406 Not Acceptable" }
local DEFAULT_CHECKERS = 8
local LONGEST_LINE = 8192
local HANDSHAKE_HUNDREDTHS = 30 * 100

---@param id integer
---@return string token, string secret
local function shake_hands(id)
    local _ <close> = deadline(id, HANDSHAKE_HUNDREDTHS)
    local function say(bytes)
        socket.write(id, crypt.base64encode(bytes) .. "\n")
    end
    local function hear()
        return crypt.base64decode(socket.readline(id) or error("it closed, or was too slow", 0))
    end
    local challenge, own_key = crypt.randomkey(), crypt.randomkey()
    socket.limit(id, LONGEST_LINE)
    say(challenge)
    local secret = crypt.dhsecret(hear(), own_key)
    say(crypt.dhexchange(own_key))
    assert(hear() == crypt.hmac64(challenge, secret), "it failed the challenge")
    return crypt.desdecode(secret, hear()), secret
end

---@param settings snax.LoginSettings
local function check_tokens(settings)
    local function check(id)
        assert(socket.start(id))
        local token, secret = shake_hands(id)
        return secret, settings.auth_handler(token)
    end
    skynet.dispatch("lua", function(_, _, id)
        local ok, secret, server, user = pcall(check, id)
        socket.abandon(id)
        skynet.retpack(ok, ok and secret or tostring(secret), server, user)
    end)
end

---@param settings snax.LoginSettings
local function listen(settings)
    local checkers, turn, logging_in = {}, 0, {}

    ---@return string line, any cause
    local function log_in(id)
        turn = turn % #checkers + 1
        local is_known, secret, server, user = skynet.call(checkers[turn], "lua", id)
        if not is_known or user == nil then
            return REFUSALS.token, is_known and "auth_handler gave no user" or secret
        elseif logging_in[user] then
            return REFUSALS.overlap, ("%s is logging in already"):format(user)
        end
        logging_in[user] = not settings.multilogin or nil
        local ok, subid = pcall(settings.login_handler, server, user, secret)
        logging_in[user] = nil
        if not ok then
            return REFUSALS.login, subid
        end
        return "200 " .. crypt.base64encode(subid or "")
    end

    skynet.dispatch("lua", function(_, _, ...)
        skynet.retpack(settings.command_handler(...))
    end)
    for index = 1, settings.instance or DEFAULT_CHECKERS do
        checkers[index] = skynet.newservice(_G.SERVICE_NAME)
    end
    assert(#checkers > 0, "a login server's `instance` is at least 1")
    local listener, ip, port = socket.listen(settings.host, settings.port or error("a login server needs a port"))
    skynet.error(("Login server listens on %s:%d"):format(ip, port))
    socket.start(listener, function(id, peer)
        local ok, line, cause = pcall(log_in, id)
        socket.write(id, (ok and line or REFUSALS.login) .. "\n")
        socket.close_fd(id)
        if cause or not ok then
            skynet.error(("Login from %s is refused: %s"):format(peer, cause or line))
        end
    end)
end

---@param settings snax.LoginSettings
return function(settings)
    local name = "." .. (settings.name or "login")
    skynet.start(function()
        for _, needed in ipairs({ "auth_handler", "login_handler", "command_handler" }) do
            assert(settings[needed], "a login server needs " .. needed)
        end
        if skynet.localname(name) then
            return check_tokens(settings)
        end
        skynet.register(name)
        listen(settings)
    end)
end
