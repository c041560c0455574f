-- Prints the nanoseconds, loop included, and the bytes allocated for a method call, a field read and
-- a field write. `hotwick lua` runs it on an entity; the benchmark passes mlua userdata instead.

local with_method, with_field = ...
if not with_method then
    with_method = require("hotwick.world").create({})
    with_field = with_method
end

local CALLS <const> = 2000000
local ROUNDS <const> = 9

---@param loop fun(object: any)
---@param object any
---@return string
local function measure(loop, object)
    local best, bytes = math.huge, 0
    for _ = 1, ROUNDS do
        local memory, began = collectgarbage("count"), os.clock()
        loop(object)
        best, bytes = math.min(best, os.clock() - began), (collectgarbage("count") - memory) * 1024
    end
    return string.format("%f %.0f", best / CALLS * 1e9, bytes)
end

---@param object any
local function call(object)
    for _ = 1, CALLS do
        object:set_position(1.5, 2.5)
    end
end

---@param object any
local function read(object)
    for _ = 1, CALLS do
        local _ = object.x
    end
end

---@param object any
local function write(object)
    for _ = 1, CALLS do
        object.x = 1.5
    end
end

collectgarbage("stop")
local report = table.concat({ measure(call, with_method), measure(read, with_field), measure(write, with_field) }, " ")
if not ... then
    print(report)
end
return report
