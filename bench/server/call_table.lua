-- A player record: 12 tables, 42 scalar values, sent both ways.
local skynet = require "skynet"
local B = require "benchlib"

B.main(function()
    local echo = skynet.newservice "svc_echo"
    local p = { id = 0, name = "player_one", level = 42, online = true,
        pos = { x = 1.5, y = 2.25, z = -3.75 }, buffs = { 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11 }, items = {} }
    for i = 1, 8 do p.items[i] = { id = 1000 + i, count = i, kind = "potion" } end
    local t0 = B.clock()
    for i = 1, B.n do
        p.id = i
        local r = skynet.call(echo, "lua", "echo", p)
        assert(r.id == i and r.items[8].count == 8)
    end
    return B.rate("call_table", B.n, t0)
end)
