-- The globals that scripts see. The engine's own Lua keeps the real ones, so a script can neither
-- reach them nor break the engine by replacing a standard function.

---@type Natives
local natives = require("natives")

---@class Sandbox
---@field quiet boolean Drops what scripts print.
local sandbox = { quiet = false }

local BASICS = [[_VERSION assert collectgarbage error getmetatable ipairs next pairs pcall rawequal
    rawget rawlen rawset select setmetatable tonumber tostring type xpcall]]

---@param text string
local function write(text)
    if not sandbox.quiet then
        natives.write(text)
    end
end

---@param ... any
local function print_line(...)
    local words = table.pack(...)
    for index = 1, words.n do
        words[index] = tostring(words[index])
    end
    write(table.concat(words, "\t", 1, words.n) .. "\n")
end

local output = {}

---@param ... string|number
---@return table output
function output:write(...)
    write(table.concat({ ... }))
    return self
end

---@param ... string|number
---@return table output
local function write_all(...)
    return output:write(...)
end

-- Left to itself, Lua seeds from the time and an address, which a replay could not repeat.
---@param ... integer
---@return any ... The seed's two parts.
local function randomseed(...)
    if select("#", ...) == 0 then
        return math.randomseed(math.random(0))
    end
    return math.randomseed(...)
end

---@param date? osdateparam
---@return integer
local function time(date)
    return date and os.time(date) or natives.time()
end

---@param format? string
---@param moment? integer
---@return string|osdate
local function date(format, moment)
    return os.date(format, moment or natives.time())
end

---@param level integer|function
---@param what? string
---@return debuginfo?
local function getinfo(level, what)
    local info = debug.getinfo(type(level) == "number" and level + 1 or level, what)
    if info then
        info.func = nil -- It might be one of the engine's.
    end
    return info
end

---@type table<string, table>
local libraries = {
    coroutine = coroutine,
    debug = { traceback = debug.traceback, getinfo = getinfo },
    io = natives.trusted and io or { write = write_all },
    math = math,
    os = natives.trusted and os or { clock = os.clock, date = date, difftime = os.difftime, time = time },
    string = string,
    table = table,
    utf8 = utf8,
}

---A fresh set of globals. Each set has its own library tables, holding the same functions.
---@param extras table<string, function>
---@return table
function sandbox.new_globals(extras)
    ---@type table<string, any>
    local globals = { print = print_line, warn = warn }
    local loaded = { _G = globals }
    globals._G, globals.package = globals, { loaded = loaded, path = "", preload = {} }
    for name in string.gmatch(BASICS, "%S+") do
        globals[name] = _G[name]
    end
    for name, library in pairs(libraries) do
        local copy = {}
        for key, value in pairs(library) do
            copy[key] = value
        end
        globals[name], loaded[name] = copy, copy
    end
    for name, value in pairs(extras) do
        globals[name] = value
    end
    globals.math.randomseed = randomseed
    return globals
end

return sandbox
