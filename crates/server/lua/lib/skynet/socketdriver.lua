-- Sockets as messages, with no buffering or waiting. This adds to the Rust part the ways to write an address.

---@class skynet.socketdriver
local driver = require("hotwick.native.socket")

local connect = driver.connect

---Takes a host and a port, or both in one, as "host:port" or "[::1]:port".
---@param address string?
---@param port? integer|string
---@return string host, integer|string port
local function split(address, port)
    if port then
        return address and (address:match("^%[(.*)%]$") or address) or "", port
    end
    local host, digits = tostring(address):match("^%[(.*)%]:(%d+)$")
    if not host then
        host, digits = tostring(address):match("^([^:]*):(%d+)$")
    end
    return host or error(("Invalid address %s: give host:port, or a host and a port"):format(address), 0), digits
end

---The same, with the host as an IP address. Only a name makes it wait.
---@param address string?
---@param port? integer|string
---@return string ip, integer|string port
local function locate(address, port)
    local host, number = split(address, port)
    if host == "" then
        return driver.default_address(), number
    elseif host == "localhost" then
        return "127.0.0.1", number
    end
    return driver.is_ip(host) and host or driver.resolve(host)[1], number
end

function driver.connect(address, port)
    return connect(split(address, port))
end

---@param address string?
---@param port? integer|string
---@param backlog? integer
---@return integer id, string ip, integer port
function driver.listen(address, port, backlog)
    local ip, number = locate(address, port)
    return driver.listen_at(ip, number, backlog)
end

---@param address string?
---@param port? integer|string
---@return integer
function driver.udp_listen(address, port)
    local ip, number = locate(address, port)
    return driver.udp_at(ip, number, true)
end

---With no address it is a client, which has no port until it sends.
---@param address? string
---@param port? integer|string
---@return integer
function driver.udp(address, port)
    return address and driver.udp_listen(address, port) or driver.udp_at("0.0.0.0", 0, false)
end

---@param id integer
---@param address string
---@param port? integer|string
function driver.udp_connect(id, address, port)
    driver.udp_peer(id, locate(address, port))
end

---@param address string
---@param port? integer|string
---@return integer
function driver.udp_dial(address, port)
    local ip, number = locate(address, port)
    local id = driver.udp_at(ip, number, false)
    driver.udp_peer(id, ip, number)
    return id
end

return driver
