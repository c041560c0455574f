-- `.service`: the services that there is one of.

local core = require("skynet.core")
local skynet = require("skynet.manager")

---@class Unique
---@field address? integer
---@field is_launching? boolean
---@field waiting function[]

---@type table<string, Unique>
local uniques = {}

---@param launch boolean Otherwise it only waits.
---@param prefix string Global services are apart from local ones of the same name.
---@param name string
---@param ... any
local function find(launch, prefix, name, ...)
    local key = prefix .. (name == "snaxd" and name .. "." .. ... or name)
    local unique = uniques[key] or { waiting = {} }
    uniques[key] = unique
    if unique.address and core.is_alive(unique.address) then
        return skynet.retpack(unique.address)
    end
    table.insert(unique.waiting, skynet.response())
    if launch and not unique.is_launching then
        unique.is_launching = true
        local ok, result = pcall(name == "snaxd" and require("skynet.snax").rawnewservice or function(...)
            return skynet.newservice(name, ...) or error(name .. " exited while it started", 0)
        end, ...)
        uniques[key] = { address = ok and result or nil, waiting = {} }
        for _, respond in ipairs(unique.waiting) do
            respond(true, uniques[key].address, not ok and result or nil)
        end
    end
end

local function list()
    local result = {}
    for key, unique in pairs(uniques) do
        result[key] = unique.address and skynet.address(unique.address)
            or ("%s, with %d waiting"):format(unique.is_launching and "Launching" or "Not running", #unique.waiting)
    end
    return result
end

skynet.start(function()
    skynet.dispatch("lua", function(_, _, command, ...)
        local global, verb = command:match("^(G?)(.*)$")
        if verb == "LAUNCH" or verb == "QUERY" then
            find(verb == "LAUNCH", global == "G" and "@" or "", ...)
        else
            skynet.retpack(verb == "LIST" and list() or nil, verb ~= "LIST" and "Invalid command " .. command or nil)
        end
    end)
    skynet.register(".service")
    skynet.register("SERVICE")
end)
