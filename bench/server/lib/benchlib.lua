-- Shared by the benchmark drivers. Public skynet API only.
local skynet = require "skynet"
require "skynet.manager"

local B = { n = math.tointeger(tonumber(skynet.getenv "bench_n")) }
local wall = skynet.getenv "bench_clock" == "wall"

-- Seconds: user+sys CPU of the whole process (all threads), or wall time.
function B.clock()
    return wall and skynet.hpc() / 1e9 or os.clock()
end

function B.rss()
    local f = assert(io.open "/proc/self/status")
    local kib = f:read "a":match "VmRSS:%s*(%d+)"
    f:close()
    return tonumber(kib)
end

-- Runs f, which returns name, value, unit; prints that line and ends the process.
function B.main(f)
    skynet.start(function()
        local ok, name, value, unit = xpcall(f, debug.traceback)
        if not ok then
            io.stderr:write(name, "\n")
            os.exit(1)
        end
        print(string.format("%s %.1f %s", name, value, unit))
        io.stdout:flush()
        skynet.abort()
    end)
end

function B.rate(name, count, t0)
    return name, count / (B.clock() - t0), wall and "ops/s" or "ops/cpu-s"
end

-- Runs f(1) .. f(k) as concurrent coroutines and waits for all of them.
function B.parallel(k, f)
    local left, token = k, {}
    for i = 1, k do
        skynet.fork(function()
            f(i)
            left = left - 1
            if left == 0 then skynet.wakeup(token) end
        end)
    end
    skynet.wait(token)
end

return B
