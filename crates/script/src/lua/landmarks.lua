-- Reads a script's text for what tells each function from its neighbours. The text has compiled, so
-- it is known to be well formed.

---Where and how one function is written, leaving out spaces and comments.
---@class Landmark
---@field label string Its name, or what it is assigned to.
---@field place string The label, after the calls and tables that it is written in.
---@field setting string Whatever else is in the nearest call or table.
---@field is_named boolean Whether the place is only names, such as `M.states.idle.enter`.
---@field words string[] Its parameters and body.
---@field body string The same, joined.

---A bracket, a block or a function that has been opened.
---@class Opening
---@field token string
---@field at integer
---@field outer? Opening
---@field own string[] The tokens directly inside.
---@field earlier integer How many of the outer one's own tokens come before it.
---@field last integer
---@field tag? string
---@field setting? string

local landmarks = {}

---The fields that name a record in a list, surest first.
landmarks.NAMING_FIELDS = { "name", "id", "key" }

local BRACKETS = { ["("] = true, ["{"] = true, ["["] = true }
local BLOCKS = { ["function"] = true, ["if"] = true, ["do"] = true, ["repeat"] = true }
local CLOSERS = { [")"] = true, ["}"] = true, ["]"] = true, ["end"] = true, ["until"] = true }

---@param source string
---@param at integer
---@return integer? last
local function long_bracket(source, at)
    local level = string.match(source, "^%[(=*)%[", at)
    return level and select(2, string.find(source, "]" .. level .. "]", at, true))
end

---@param source string
---@param at integer
---@return integer? last
local function short_string(source, at)
    local quote = string.match(source, "^[\"']", at)
    while quote do
        at = string.find(source, "[\\" .. quote .. "]", at + 1) --[[@as integer]]
        if string.sub(source, at, at) == quote then
            return at
        end
        at = at + 1
    end
end

---@param source string
---@return string[]
local function tokens_of(source)
    source = string.gsub(string.gsub(source, "^\u{feff}", ""), "^#[^\n]*", "")
    local tokens, at = {}, string.find(source, "%S")
    while at do
        local last
        if string.find(source, "^%-%-", at) then
            last = long_bracket(source, at + 2) or string.find(source, "[\r\n]", at) or #source
        else
            last = select(2, string.find(source, "^%d[%w.]*", at)) or select(2, string.find(source, "^[%w_]+", at))
            last = last or short_string(source, at) or long_bracket(source, at) or at
            tokens[#tokens + 1] = string.sub(source, at, last)
        end
        at = string.find(source, "%S", last + 1)
    end
    return tokens
end

---@param token? string
---@return boolean
local function is_text(token)
    return string.find(token or "", "^[\"'%[].") ~= nil
end

---What is called with, or assigned, the expression that starts at `at`: `M.list[i]` or `bus.on`.
---@param tokens string[]
---@param opened table<integer, integer> The place of each opener, by that of its closer.
---@param at integer
---@return string
local function head(tokens, opened, at)
    local last = at - (tokens[at - 1] == "=" and 2 or 1)
    local before = last
    while true do
        local token = tokens[before] or ""
        if token == "]" or token == ")" then
            before = opened[before] - 1
        elseif is_text(token) then
            before = before - 1
        elseif not string.find(token, "^[%a_]") then
            break
        elseif tokens[before - 1] == "." or tokens[before - 1] == ":" then
            before = before - 2
        else
            before = before - 1
            break
        end
    end
    return (string.gsub(table.concat(tokens, "", before + 1, last), ":", "."))
end

---What names a table in a list: its naming field, or else its strings.
---@param own string[]
---@return string
local function record_tag(own)
    local text = " , " .. table.concat(own, " ") .. " ,"
    for _, field in ipairs(landmarks.NAMING_FIELDS) do
        local value = string.match(text, " [,;] " .. field .. " = (.-) [,;]")
        if value then
            return value
        end
    end
    local texts = {}
    for _, token in ipairs(own) do
        texts[#texts + 1] = is_text(token) and token or nil
    end
    return table.concat(texts)
end

---@param tokens string[]
---@param opened table<integer, integer>
---@param opening Opening A function's.
---@return Landmark
local function describe(tokens, opened, opening)
    local parameters = opening.at + 1
    while tokens[parameters] ~= "(" do
        parameters = parameters + 1
    end
    local label = head(tokens, opened, parameters > opening.at + 1 and parameters or opening.at)
    local place, is_named = label, label ~= "" and label ~= "return"
    local inner, outer = opening, opening.outer --[[@as Opening]]
    -- This and the tag are kept, or a long list of functions would be read once for each of them.
    outer.setting = outer.setting or BRACKETS[outer.token] and table.concat(outer.own, " ") or ""
    local setting = outer.setting
    while BRACKETS[outer.token] do
        local name = head(tokens, opened, outer.at)
        if outer.token ~= "{" then
            -- Numbers are left out, since they are tuned more often than they name anything.
            local arguments = string.gsub(table.concat(outer.own, " ", 1, inner.earlier), "%f[%w_]%d[%w.]*", "")
            place, is_named = name .. "(" .. arguments .. place, false
        elseif name == "" or tokens[outer.at - 1] ~= "=" and name ~= "return" then
            outer.tag = outer.tag or record_tag(outer.own)
            place, is_named = name .. "{" .. outer.tag .. "}" .. place, false
        else
            place = name .. "." .. place
        end
        inner, outer = outer, outer.outer --[[@as Opening]]
    end
    local words = table.move(tokens, parameters, opening.last, 1, {})
    return {
        label = label,
        place = place,
        setting = setting,
        is_named = is_named,
        words = words,
        body = table.concat(words, " "),
    }
end

---One for each function, in the order in which they begin.
---@param source string
---@return Landmark[]
function landmarks.of(source)
    local tokens, opened, functions = tokens_of(source), {}, {}
    local open = { token = "", own = {} }
    for at, token in ipairs(tokens) do
        if BRACKETS[token] or BLOCKS[token] then
            open = { token = token, at = at, outer = open, own = {}, earlier = #open.own }
            functions[#functions + 1] = token == "function" and open or nil
        elseif CLOSERS[token] then
            opened[at], open.last, open = open.at, at, open.outer
        else
            open.own[#open.own + 1] = token
        end
    end
    for index, opening in ipairs(functions) do
        functions[index] = describe(tokens, opened, opening)
    end
    return functions
end

return landmarks
