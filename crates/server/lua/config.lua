-- Runs a config file. Gives its variables as text, or nil and the mistake.

local MAX_DEPTH = 32

local variables, folder, depth = {}, "", 0

---@param text string
---@param file string
---@return string
local function substitute(text, file)
    local function lookup(position, name)
        local value = os.getenv(name)
        if not value then
            local _, breaks = text:sub(1, position):gsub("\n", "")
            error(("%s:%d: the environment variable %s is not set"):format(file, breaks + 1, name), 0)
        end
        return value
    end
    return (text:gsub("()%$([%w_]+)", lookup))
end

---@param name string Relative to the file that includes it.
local function include(name)
    local file = (name:find("^[/\\]") or name:find("^%a:")) and name or folder .. name
    local handle <close>, missing = io.open(file, "rb")
    local text, unreadable = nil, missing
    if handle then
        text, unreadable = handle:read("a")
    end
    if not text or depth == MAX_DEPTH then
        error(text and file .. " includes itself" or "cannot read " .. (missing or file .. ": " .. unreadable), 2)
    end
    local chunk, mistake = load(substitute(text:gsub("^\xEF\xBB\xBF", ""), file), "@" .. file, "t", variables)
    local outer = folder
    folder, depth = file:match("^.*[/\\]") or "", depth + 1
    ;(chunk or error(mistake, 0))()
    folder, depth = outer, depth - 1
end

setmetatable(variables, { __index = { include = include } })
local ok, mistake = pcall(include, ...)
if not ok then
    return nil, tostring(mistake)
end

local values = {}
for name, value in pairs(variables) do
    if type(value) == "table" or type(value) == "function" then
        return nil, ("%s: %s is a %s; a setting is text, a number or a boolean"):format(..., name, type(value))
    end
    values[name] = tostring(value)
end
return values
