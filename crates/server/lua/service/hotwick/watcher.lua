-- Reloads whenever a file that some service has loaded is saved. It looks at those files itself,
-- since they may be anywhere, and systems send no notice of a change in a container's mounted folder.

local native = require("hotwick.native.reload")
local reload = require("hotwick.reload")
local skynet = require("skynet")

-- In hundredths. Editors save in several steps, so files must be the same at two looks.
local INTERVAL = 10

local function watch()
    local seen, handled
    while true do
        skynet.sleep(INTERVAL)
        local stamp = native.stamp()
        if stamp == seen and stamp ~= handled then
            handled = stamp
            local report = reload.run()
            if report.files[1] or not report.ok then
                skynet.error(reload.describe(report))
            end
        end
        seen = stamp
    end
end

skynet.start(function()
    skynet.fork(watch)
end)
