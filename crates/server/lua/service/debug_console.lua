-- The console over TCP: `debug_console PORT`, or `debug_console HOST PORT`. It takes lines, or one HTTP request.

local console = require("hotwick.console")
local skynet = require("skynet")
local socket = require("skynet.socket")

local LARGEST_BODY = 8192

local host, port = ...
if not port then
    host, port = "127.0.0.1", host
end

---@param connection integer
---@param first_line string
---@return string answer
local function answer_http(connection, first_line)
    local read = require("http.sockethelper").readfunc(connection, first_line .. "\n")
    local status, url, method, headers, body = require("http.httpd").read_request(read, LARGEST_BODY)
    if status ~= 200 then
        return ("The request is malformed or too large (%s)\n<CMD Error>\n"):format(status)
    elseif headers.origin or headers["sec-fetch-site"] then
        -- Any page that an operator visits could otherwise send commands to loopback.
        return "The console takes no requests from browsers\n<CMD Error>\n"
    end
    return console.run(method == "POST" and body or url:gsub("/", " "))
end

---@param connection integer
local function converse(connection)
    socket.start(connection)
    socket.write(connection, "Welcome to skynet console\n")
    while true do
        local line = socket.readline(connection, "\n")
        if not line then
            return
        elseif line:find("^GET ") or line:find("^POST ") then
            return socket.write(connection, answer_http(connection, line))
        elseif line:find("%S") then
            socket.write(connection, console.run(line))
        end
    end
end

skynet.start(function()
    local number = tonumber(port or "") or error("debug_console takes a port, or a host and a port", 0)
    local listener, bound_host, bound_port = socket.listen(host, number)
    skynet.error(("Start debug console at %s:%d"):format(bound_host, bound_port))
    socket.start(listener, function(connection, peer)
        skynet.fork(function()
            skynet.error(peer, "connected")
            local ok, failure = pcall(converse, connection)
            skynet.error(peer, ok and "disconnect" or failure)
            socket.close(connection)
        end)
    end)
end)
