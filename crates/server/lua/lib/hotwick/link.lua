-- One connection of a `skynet.socketchannel`, and the requests that wait on it. Answers either come in
-- the order of the requests, or each names its request's session.

local skynet = require("skynet")
local socket = require("skynet.socket")

---A coroutine that waits for one sleeps on it as a token.
---@class hotwick.Asking
---@field read? function Reads its answer, if they come in order.
---@field after? hotwick.Asking
---@field parts? any[]
---@field is_done? boolean
---@field ok? any
---@field result? any

---@class hotwick.Link
---@field id integer
---@field stream table What a function that reads an answer is given.
---@field is_open boolean
---@field by_session? table<any, hotwick.Asking>
---@field first? hotwick.Asking
---@field last? hotwick.Asking
local link = {}
link.__index = link

link.BROKEN = setmetatable({}, {
    __tostring = function()
        return "[Error: socket]"
    end,
})

---@param asking hotwick.Asking
---@param ok any
---@param result any
local function finish(asking, ok, result)
    asking.is_done, asking.ok, asking.result = true, ok, result
    skynet.wakeup(asking)
end

---An answer that comes in parts is a list of them.
---@param asking hotwick.Asking
---@param ok any
---@param part any
---@param has_more any
local function take(asking, ok, part, has_more)
    if ok and (has_more or asking.parts) then
        asking.parts = asking.parts or {}
        table.insert(asking.parts, part)
    end
    if not (ok and has_more) then
        finish(asking, ok, ok and asking.parts or part)
    end
end

---@param self hotwick.Link
---@param read function
local function read_by_session(self, read)
    while self.is_open do
        local was_read, session, ok, part, has_more = pcall(read, self.stream)
        if not (was_read and session) then
            return self:close(session)
        end
        local asking = self.by_session[session]
        if asking then
            take(asking, ok, part, has_more)
            self.by_session[session] = not asking.is_done and asking or nil
        elseif self.is_open then
            skynet.error("socket: an answer has the unknown session", session)
        end
    end
end

---@param self hotwick.Link
local function read_in_order(self)
    while self.first do
        local asking = self.first --[[@as hotwick.Asking]]
        local was_read, ok, part, has_more = pcall(asking.read, self.stream)
        if not was_read then
            return self:close(ok)
        elseif not asking.is_done then
            take(asking, ok, part, has_more)
            self.first = not asking.is_done and asking or asking.after
        end
    end
end

---@param id integer
---@param streams table The metatable of what a reading function is given.
---@param read_answer? function Makes it work by session.
---@return hotwick.Link
function link.new(id, streams, read_answer)
    local self = setmetatable({ id = id, stream = setmetatable({ id }, streams), is_open = true }, link)
    if read_answer then
        self.by_session = {}
        skynet.fork(read_by_session, self, read_answer)
    else
        socket.onclose(id, function()
            return self.first or self:close()
        end)
    end
    return self
end

---@param expected any A session, or the function that reads the answer.
---@return any
function link:wait(expected)
    local asking = {}
    if self.by_session then
        self.by_session[expected] = asking
    elseif self.first then
        asking.read, self.last.after, self.last = expected, asking, asking
    else
        asking.read, self.first, self.last = expected, asking, asking
        skynet.fork(read_in_order, self)
    end
    repeat
        skynet.wait(asking)
    until asking.is_done
    if not asking.ok then
        error(asking.result or link.BROKEN, 0)
    end
    return asking.result
end

---Fails every request that waits.
---@param cause? any
function link:close(cause)
    self.is_open = false
    for session, asking in pairs(self.by_session or {}) do
        self.by_session[session] = nil
        finish(asking, false, cause)
    end
    while self.first do
        finish(self.first, false, cause)
        self.first = self.first.after
    end
    socket.close(self.id)
end

return link
