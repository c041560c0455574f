local skynet = require "skynet"
local CMD, nxt, owner = {}, nil, nil

function CMD.link(n, o) nxt, owner = n, o; skynet.retpack() end
function CMD.hop(left)
    if left > 1 then skynet.send(nxt, "lua", "hop", left - 1) else skynet.send(owner, "lua") end
end

skynet.start(function()
    skynet.dispatch("lua", function(_, _, cmd, ...) CMD[cmd](...) end)
end)
