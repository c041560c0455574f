-- Serves the requests of one connection from another node, and ends with it.

local driver = require("skynet.socketdriver")
local frames = require("hotwick.cluster.frames")
local skynet = require("skynet")
local socket = require("skynet.socket")

-- A request to this address asks for the address that has a name.
local NAME_QUERY = 0

local names

---@param request hotwick.ClusterRequest
---@return string? answer
local function run(request)
    local address, message = request.address, request.message
    if address == NAME_QUERY then
        return skynet.packstring(names[skynet.unpack(message)] or error("name not found", 0))
    elseif type(address) == "string" and address:find("^@") then
        address = names[address:sub(2)] or error("Invalid name " .. address, 0)
    end
    if request.session == 0 then
        assert(skynet.rawsend(address, "lua", message), "there is no such service")
    elseif request.trace then
        return skynet.tostring(skynet.tracecall(request.trace, address, "lua", message))
    else
        return skynet.tostring(skynet.rawcall(address, "lua", message))
    end
end

---@param id integer
---@param request hotwick.ClusterRequest
local function answer(id, request)
    local ok, result = pcall(run, request)
    -- Where in this file it failed is of no use to the caller.
    result = ok and result or tostring(result):gsub("^%S+:%d+: ", "")
    if request.session == 0 then
        return ok or skynet.error(("A node's send to %s is lost: %s"):format(skynet.address(request.address), result))
    elseif ok and #result > driver.RECEIVE_LIMIT then
        ok, result = false, "its answer is over socket_receive_limit"
    end
    local first, more = frames.answer(request.session, ok, result)
    socket.write(id, first)
    for _, frame in ipairs(more or {}) do
        socket.lwrite(id, frame)
    end
end

---@param id integer
local function serve(id)
    local take = frames.request_reader(driver.RECEIVE_LIMIT)
    assert(socket.start(id))
    driver.nodelay(id)
    while true do
        local header = socket.read(id, 2)
        local frame = header and socket.read(id, socket.header(header))
        if not frame then
            return
        end
        local request = take(frame)
        if request then
            skynet.fork(answer, id, request)
        end
    end
end

skynet.start(function()
    skynet.dispatch("lua", function(_, _, command, ...)
        if command == "names" then
            names = ...
            return
        end
        local id
        id, names = ...
        -- This lasts as long as the connection, so a drain must not take it for a request under way.
        local respond = skynet.response()
        local ok, failure = pcall(serve, id)
        if not ok then
            skynet.error("A node's connection is closed:", failure)
        end
        -- The last sends that it read have yet to be passed on.
        skynet.yield()
        respond(true)
        skynet.exit()
    end)
end)
