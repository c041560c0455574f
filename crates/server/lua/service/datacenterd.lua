-- `DATACENTER`: the tree behind `skynet.datacenter`.

local skynet = require("skynet")

local root = {}

---@class datacenter.Waiter
---@field path any[]
---@field respond function

-- By the first key of the path that they wait for.
---@type table<any, datacenter.Waiter[]>
local waiters = {}

---@param path any[]
---@return any
local function find(path)
    local value = root
    for _, key in ipairs(path) do
        if type(value) ~= "table" then
            return nil
        end
        value = value[key]
    end
    return value
end

local commands = {}

---@param path any[]
function commands.QUERY(path)
    skynet.retpack(find(path))
end

---@param path any[]
function commands.WAIT(path)
    if find(path) ~= nil then
        return commands.QUERY(path)
    end
    waiters[path[1]] = waiters[path[1]] or {}
    table.insert(waiters[path[1]], { path = path, respond = skynet.response() })
end

---@param path { n: integer } The keys, and then the value.
function commands.UPDATE(path)
    assert(path.n >= 2, "datacenter.set takes keys and then a value")
    local branch, leaf = root, path[path.n - 1]
    for depth = 1, path.n - 2 do
        local key = path[depth]
        if branch[key] == nil then
            branch[key] = {}
        elseif type(branch[key]) ~= "table" then
            error(("the datacenter's %s is a %s, and cannot have keys"):format(key, type(branch[key])))
        end
        branch = branch[key]
    end
    local before, unanswered = branch[leaf], {}
    branch[leaf] = path[path.n]
    for _, waiter in ipairs(waiters[path[1]] or {}) do
        local value = find(waiter.path)
        if value ~= nil then
            waiter.respond(true, value)
        elseif waiter.respond("TEST") then
            unanswered[#unanswered + 1] = waiter
        else
            waiter.respond(false)
        end
    end
    waiters[path[1]] = unanswered[1] and unanswered
    skynet.retpack(before)
end

skynet.start(function()
    skynet.dispatch("lua", function(_, _, command, ...)
        assert(... ~= nil, "the datacenter needs a key")
        commands[command](table.pack(...))
    end)
end)
