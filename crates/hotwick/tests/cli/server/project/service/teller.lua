-- A snax service for other nodes.

-- luacheck: globals init accept response

local snax = require("skynet.snax")

local total = 0

function init()
    snax.enablecluster()
end

function accept.add(amount)
    total = total + amount
end

function response.total()
    return total
end
