-- 50 loopback TCP connections, 64-byte round trips; both ends run in this process.
local skynet = require "skynet"
local socket = require "skynet.socket"
local B = require "benchlib"

B.main(function()
    local port = skynet.call(skynet.newservice "svc_sockecho", "lua")
    local fds, each, msg = {}, B.n // 50, string.rep("x", 64)
    for i = 1, 50 do fds[i] = assert(socket.open("127.0.0.1", port)) end
    local t0 = B.clock()
    B.parallel(50, function(i)
        for _ = 1, each do
            socket.write(fds[i], msg)
            assert(socket.read(fds[i], 64) == msg)
        end
    end)
    return B.rate("sockecho", each * 50, t0)
end)
