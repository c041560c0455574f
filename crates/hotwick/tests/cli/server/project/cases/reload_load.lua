local check, edits, skynet = require("check"), require("edits"), require("skynet.manager")
local socket, wire = require("skynet.socket"), require("wire")

local VERSIONS, WORKERS = 8, 3

check.case("calls, state and a connection outlast reloads, and no message sees half of one", function()
    check.write("half.lua", "return { version = function() return 1 end }")
    local workers, is_over, running = {}, false, 0
    workers[1] = edits.service("worker", [[
        local half, socket, count = require "half", require "skynet.socket", 0
        local function answer(line) return line .. " " .. half.version() .. "\n" end
        function commands.add() count = count + 1 return count, half.version(), 1 end
        function commands.listen()
            return (require("wire").serve(function(id)
                for line in function() return socket.readline(id) or nil end do socket.write(id, answer(line)) end
            end))
        end]])
    local function keep_up(step)
        running = running + 1
        skynet.fork(function()
            local count, version = 0, 1
            while not is_over or version < VERSIONS do
                count = count + 1
                local seen = step(count)
                assert(seen >= version)
                version = seen
            end
            running = running - (count > VERSIONS and 1 or 0)
        end)
    end
    local connection = wire.open(workers[1]("listen"))
    keep_up(function(count)
        socket.write(connection, count .. "\n")
        return tonumber(socket.readline(connection):match("^" .. count .. " (%d+)$"))
    end)
    for index = 1, WORKERS do
        workers[index] = workers[index] or edits.launch("worker")
        keep_up(function(count)
            local counted, in_module, in_main = workers[index]("add")
            check.equal({ counted, in_module }, { count, in_main })
            return in_main
        end)
    end
    for version = 2, VERSIONS do
        edits.replace("half", "return " .. version - 1, "return " .. version)
        edits.replace("worker", "(), " .. version - 1, "(), " .. version)
        check.equal(edits.reload().services, WORKERS)
    end
    is_over = true
    check.soon(function() return running == 0 end)
end)

check.start()
