-- Takes a request's target apart.

local url = {}

---@param digits string
---@return string
local function byte_of(digits)
    return string.char(tonumber(digits, 16))
end

---A % that begins no escape stays as it is.
---@param text string
---@return string
local function decode(text)
    return (text:gsub("%+", " "):gsub("%%(%x%x)", byte_of))
end

---@param target string
---@return string path Decoded.
---@return string query As it came.
function url.parse(target)
    local path, query = target:match("^([^?]*)%??(.*)$")
    return decode(path), query
end

---@param query string
---@return table<string, string|string[]> A repeated name has a list, and one with no `=` is left out.
function url.parse_query(query)
    local values = {}
    for pair in query:gmatch("[^&]+") do
        local name, value = pair:match("^([^=]*)=(.*)$")
        if name then
            name, value = decode(name), decode(value)
            local before = values[name]
            if type(before) == "table" then
                table.insert(before, value)
            else
                values[name] = before and { before, value } or value
            end
        end
    end
    return values
end

return url
