-- Launches the service that each line of standard input names, or with `snax NAME` a snax one.

local console = require("hotwick.console")
local skynet = require("skynet")
local socket = require("skynet.socket")

local function read_lines()
    local input = socket.stdin()
    while true do
        local line = socket.readline(input, "\n")
        if not line then
            return
        elseif line:find("%S") then
            local answer = console.run(console.words(line)[1] == "snax" and line or "start " .. line)
            local failure = answer:match("^(.*)\n<CMD Error>\n$")
            if failure then
                skynet.error(failure)
            end
        end
    end
end

skynet.start(function()
    skynet.fork(read_lines)
end)
