-- Answers the lines of one connection. Change it while a client is connected.

local skynet = require("skynet")
local socket = require("skynet.socket")

local connection = tonumber((...))
local heard = 0

---@param line string
---@return string
local function answer(line)
    heard = heard + 1
    if line == "hello" then
        return "world"
    elseif line == "count" then
        return tostring(heard)
    end
    return "say hello, or count"
end

local function converse()
    local line = socket.readline(connection)
    while line do
        socket.write(connection, answer(line:match("[^\r]*")) .. "\n")
        line = socket.readline(connection)
    end
    socket.close(connection)
    skynet.exit()
end

skynet.start(function()
    socket.start(connection)
    skynet.fork(converse)
end)
