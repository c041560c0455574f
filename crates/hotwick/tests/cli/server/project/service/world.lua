-- A message server that numbers its answers.

local msgserver, skynet = require("snax.msgserver"), require("skynet.manager")

local count = 0

msgserver.start({
    expired_number = 2,
    register_handler = function(name) skynet.register("." .. name) end,
    login_handler = function(user, secret)
        msgserver.login(msgserver.username(user, 7, "world"), secret)
        return "7"
    end,
    logout_handler = msgserver.logout,
    kick_handler = msgserver.ip,
    request_handler = function(username, request)
        assert(request ~= "fail")
        skynet.sleep(request == "slow" and 50 or 0)
        count = count + 1
        return table.concat({ msgserver.userid(username), request, count }, " ")
    end,
})
