local skynet = require "skynet"
require "gamelogic"
local CMD, count = {}, 0

function CMD.echo(...) skynet.retpack(...) end
function CMD.add(n) count = count + n end
function CMD.count() skynet.retpack(count) end

skynet.start(function()
    skynet.dispatch("lua", function(_, _, cmd, ...) CMD[cmd](...) end)
end)
