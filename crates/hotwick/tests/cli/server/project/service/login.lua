-- A login server whose tokens are users' names.

local skynet = require("skynet")

require("snax.loginserver")({
    host = "127.0.0.1",
    port = ... or 0,
    instance = 2,
    auth_handler = function(token)
        return "world", assert(token ~= "stranger" and token)
    end,
    login_handler = function(_, user, secret)
        assert(user ~= "banned")
        skynet.sleep(user == "slow" and 100 or 0)
        return skynet.call(".world", "lua", "login", user, secret)
    end,
    command_handler = string.upper,
})
