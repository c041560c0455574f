-- A server for a test to stop. Its first hook waits for a client's "goodbye".

local server, skynet, socket = require("hotwick.server"), require("skynet"), require("skynet.socket")
local check, wire = require("check"), require("wire")

local client, has_worked

server.on_stop(function()
    print("stage 5")
    socket.write(client, ("x"):rep(20 << 20))
end, 5)
server.on_stop(error)
server.on_stop(function()
    skynet.sleep(2)
    print("stage 0 saved " .. (has_worked and "after" or "before") .. " the work")
end)
server.on_stop(function()
    print("stage -1")
    skynet.wait("goodbye")
end, -1)

skynet.start(function()
    local worker, cluster = check.service(), require("skynet.cluster")
    cluster.reload({ here = wire.HOST .. ":" .. wire.free_port() })
    cluster.open("here")
    cluster.call("here", worker, "echo")
    print("Listening on :" .. wire.serve(function(connection)
        client = connection
        for line in function() return socket.readline(connection) or nil end do
            if line == "goodbye" then
                socket.write(connection, "heard\n")
                skynet.wakeup("goodbye")
                skynet.send(worker, "lua", "run", string.dump(function() require("skynet").wakeup("finish") end))
            else
                skynet.fork(function()
                    check.run_in(worker, function() skynet.wait("finish") skynet.sleep(20) end)
                    has_worked = socket.write(connection, "done\n")
                end)
                socket.write(connection, "begun\n")
            end
        end
    end))
end)
