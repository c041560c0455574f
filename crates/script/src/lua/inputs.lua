-- What top levels read from the game's data files. It is part of what they declare, so a module has
-- changed when it has, and the old code must be rehearsed with the old data.

local Trace = require("trace")
local heap = require("heap")

---@class Input
---@field read fun(id: any): any
---@field id any
---@field ok boolean
---@field result any

local inputs = {
    ---While it is set, these loads' inputs stand in for the files.
    ---@type table<string, Load>?
    replayed = nil,
}

local DATA_MODULE, DATA_FUNCTIONS = "hotwick.assets", { "read", "exists" }

---@param name string
---@param read fun(id: any): any
---@return fun(id: any): any
local function recording(name, read)
    return function(id)
        local load = Trace.running()
        if not load then
            return read(id)
        end
        local key = name .. " " .. tostring(id)
        local earlier = inputs.replayed and inputs.replayed[load.name]
        local input = earlier and earlier.inputs[key]
        if not input then
            input = heap.scratch()
            input.read, input.id, input.ok, input.result = read, id, pcall(read, id)
        end
        load.inputs[key] = input
        return not input.ok and error(input.result, 0) or input.result
    end
end

---@param engine table<string, table>
function inputs.install(engine)
    local module = engine[DATA_MODULE]
    for _, name in ipairs(module and DATA_FUNCTIONS or {}) do
        module[name] = recording(name, module[name])
    end
end

---@param load Load
---@return boolean
function inputs.have_changed(load)
    for _, input in pairs(load.inputs) do
        local ok, result = pcall(input.read, input.id)
        if ok ~= input.ok or ok and result ~= input.result then
            return true
        end
    end
    return false
end

return inputs
