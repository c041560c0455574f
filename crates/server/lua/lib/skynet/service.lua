-- Unique services whose main file is a function.

local core = require("skynet.core")
local skynet = require("skynet")

local service = {}

---@type integer?
local provider

---@param ... any
---@return any
local function ask(...)
    provider = provider or skynet.uniqueservice("service_provider")
    local result, failure = skynet.call(provider, "lua", ...)
    return failure and error(failure, 0) or result
end

---@type table<string, integer>
local known = {}

---@param name string
---@return integer?
local function remembered(name)
    return known[name] and core.is_alive(known[name]) and known[name] or nil
end

---The service of this name. If there is none, `main` runs in a new one, with these arguments.
---@param name string
---@param main function It is copied, and so can use no local from outside itself.
---@param ... any
---@return integer
function service.new(name, main, ...)
    for index = 1, debug.getinfo(main, "u").nups do
        local outer = debug.getupvalue(main, index)
        if outer ~= "_ENV" then
            error(("service %s uses the outer local %q; pass it, or require it inside"):format(name, outer), 2)
        end
    end
    known[name] = remembered(name) or ask("launch", name, string.dump(main), ...)
    return known[name]
end

---Waits until something has started it.
---@param name string
---@return integer
function service.query(name)
    known[name] = remembered(name) or ask("query", name)
    return known[name]
end

---Kills it, and gives whether it was running.
---@param name string
---@return boolean
function service.close(name)
    return ask("close", name)
end

return service
