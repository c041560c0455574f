-- A snax service.
-- luacheck: globals init exit accept response

local skynet, snax = require("skynet"), require("skynet.snax")

local balance, owner

local function fee()
    return 1
end

function init(opening, address)
    balance, owner = assert(opening, "no opening balance"), address
    snax.enablecluster()
end

function exit(word)
    skynet.send(owner, "lua", word)
end

function accept.deposit(amount)
    balance = balance + amount - fee()
end

function response.balance()
    return balance, tostring(snax.self())
end
