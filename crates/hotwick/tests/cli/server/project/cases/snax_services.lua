local check, skynet, snax = require("check"), require("skynet"), require("skynet.snax")

local bank

check.case("a snax service takes posts and requests, and counts them", function()
    bank = snax.newservice("bank", 10, skynet.self())
    bank.post.deposit(6)
    check.equal({ bank.req.balance() }, { 15, ("[bank:%x]"):format(bank.handle) })
    check.equal(snax.interface("bank").response, { balance = 6 })
    check.equal(skynet.call(bank.handle, "lua", 6), 15)
    assert(snax.bind(bank.handle, "bank") == bank)
    local costs = snax.profile_info(bank)
    check.equal({ costs.deposit.count, costs.balance.count, math.type(costs.balance.time) }, { 1, 2, "float" })
end)

check.case("a hotfix replaces functions and keeps the locals, or changes nothing", function()
    check.equal(snax.hotfix(bank, [[
        local balance, fee
        function accept.deposit(amount) balance = balance + 2 * math.abs(amount) - fee() end
        function hotfix(gift) balance = balance + gift return balance end]], 5), 20)
    check.fails("Patch mismatch", snax.hotfix, bank, "function accept.deposit() end function response.rob() end")
    check.fails("patch:1:", snax.hotfix, bank, "function (")
    bank.post.deposit(3)
    check.equal(bank.req.balance(), 25)
end)

check.case("killing one runs its exit", function()
    local farewell
    skynet.dispatch("lua", function(_, _, word) farewell = word end)
    snax.kill(bank, "closed")
    check.equal(farewell, "closed")
    check.fails("call", bank.req.balance)
end)

check.case("unique and global ones are launched once", function()
    assert(snax.uniqueservice("bank", 1) == snax.queryservice("bank"))
    assert(snax.globalservice("bank", 2) == snax.queryglobal("bank"))
    check.equal({ (snax.uniqueservice("bank", 3).req.balance()), (snax.queryglobal("bank").req.balance()) }, { 1, 2 })
end)

check.case("mistakes are named", function()
    check.fails("bank has no response.rob", function() return bank.req.rob end)
    check.fails("no opening balance", snax.newservice, "bank")
    check.fails('there is no snax service "shop"', snax.newservice, "shop")
end)

check.start()
