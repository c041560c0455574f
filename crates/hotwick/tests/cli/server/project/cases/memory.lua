local check, skynet = require("check"), require("skynet.manager")

local function resident_mib()
    local status <close> = assert(io.open("/proc/self/status"))
    return status:read("a"):match("VmRSS:%s*(%d+)") / 1024
end

check.case("the process shrinks when its services have exited", function()
    local before, services = resident_mib(), {}
    for index = 1, 200 do
        services[index] = check.service(function()
            _G.hoard = {}
            for item = 1, 5000 do
                _G.hoard[item] = { item }
            end
        end)
    end
    local grown = resident_mib() - before
    assert(grown > 60, grown)
    for _, address in ipairs(services) do
        skynet.kill(address)
    end
    check.soon(function() return resident_mib() - before < grown / 4 end)
end)

check.start()
