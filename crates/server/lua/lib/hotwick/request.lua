-- `skynet.request`: several calls at once, whose answers are taken as they come.

local skynet = require("skynet")

---@class skynet.Requests
---@field [integer] table Each is an address, a protocol and the call's arguments.
---@field private answers? table[]
---@field private timer? thread
---@field timeout? boolean Whether `select` ran out of time.
local Requests = {}
Requests.__index = Requests

---@param first? table
---@return skynet.Requests
function Requests.new(first)
    return setmetatable({ first }, Requests)
end

---@param request table
---@return skynet.Requests
function Requests:add(request)
    assert(type(request) == "table" and not self.answers, "add a table, before select")
    self[#self + 1] = request
    return self
end

---Makes the calls. The loop gets each request with its packed results, or with false if it failed.
---@param timeout? integer Hundredths of a second, after which the loop ends.
---@return function, nil, nil, skynet.Requests
function Requests:select(timeout)
    assert(not self.answers, "select has been called already")
    local answers, taken = {}, 0
    self.answers = answers
    for _, request in ipairs(self) do
        local protocol = assert(skynet._proto[request[2]], "there is no such protocol")
        local function call(...)
            return table.pack(protocol.unpack(skynet.rawcall(request[1], request[2], ...)))
        end
        skynet.fork(function(...)
            local ok, results = pcall(call, ...)
            answers[#answers + 1] = { request, ok and results }
            skynet.wakeup(self)
        end, protocol.pack(table.unpack(request, 3, request.n)))
    end
    if timeout then
        self.timer = skynet.timeout(timeout, function()
            self.timeout, self.timer = true, nil
            skynet.wakeup(self)
        end)
    end
    local function take()
        while taken == #answers do
            if taken == #self or self.timeout then
                return nil
            end
            skynet.wait(self)
        end
        taken = taken + 1
        return table.unpack(answers[taken], 1, 2)
    end
    return take, nil, nil, self
end

function Requests:close()
    if self.timer then
        skynet.killthread(self.timer)
        self.timer = nil
    end
end

Requests.__call, Requests.__close = Requests.add, Requests.close

return Requests
