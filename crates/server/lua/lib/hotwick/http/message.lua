-- The syntax that HTTP/1.1 requests and responses share (RFC 9112). Whatever two programs could read
-- differently, such as two lengths, is refused.

local driver = require("skynet.socketdriver")
local sockethelper = require("http.sockethelper")

---@alias http.Header table<string, string|string[]> By lower-case name; a repeated field is a list.

local message = { BAD = 400, TOO_LARGE = 413, UNSUPPORTED = 501, BAD_VERSION = 505 }

local LONGEST_HEAD = 16 << 10
local LONGEST_CHUNK_LINE = 256
local TOKEN = "[%w!#$%%&'*+.^_`|~-]+"
local FIELD = "^(" .. TOKEN .. "):[ \t]*([^\0\r\n]*)$"

local refusals = {
    __tostring = function(refusal)
        return "bad HTTP: " .. refusal.cause
    end,
}

---@param status integer
---@param cause string
local function refuse(status, cause)
    error(setmetatable({ status = status, cause = cause }, refusals))
end

---The status that answers an error from this module.
---@param failure any
---@return integer?
function message.status_of(failure)
    return getmetatable(failure) == refusals and failure.status or nil
end

---Reads up to an empty line.
---@param reader hotwick.Reader
---@param lines string[]
---@return string[]
function message.read_lines(reader, lines)
    local room = LONGEST_HEAD
    while true do
        local line = reader:line(room) or refuse(message.TOO_LARGE, "its header is over 16 KiB")
        if line == "" then
            return lines
        end
        lines[#lines + 1], room = line, room - #line - 2
    end
end

---@param lines string[]
---@param first integer
---@param header http.Header
---@return http.Header
function message.parse_fields(lines, first, header)
    for index = first, #lines do
        -- Checked apart, since the pattern would try every way to share the spaces out before it failed.
        local name, value = (lines[index]:find("[\0\r\n]") and "" or lines[index]):match(FIELD)
        if not name then
            refuse(message.BAD, "a line of its header is not `name: value`")
        end
        name, value = name:lower(), value:match("^.*[^ \t]") or ""
        local before = header[name]
        if type(before) == "table" then
            before[#before + 1] = value
        else
            header[name] = before and { before, value } or value
        end
    end
    return header
end

---@param reader hotwick.Reader
---@return string method, string target, http.Header header, string version
function message.read_request(reader)
    local lines = message.read_lines(reader, {})
    -- Some clients put an empty line after a body.
    local start = lines[1] or message.read_lines(reader, lines)[1] or ""
    local method, target, version = start:match("^(" .. TOKEN .. ") ([^%c ]+) HTTP/(%d%.%d)$")
    if not method then
        refuse(message.BAD, "its first line is not `METHOD target HTTP/1.1`")
    elseif version ~= "1.1" and version ~= "1.0" then
        refuse(message.BAD_VERSION, "its version is " .. version)
    end
    return method, target, message.parse_fields(lines, 2, {}), version
end

---Passes over interim responses.
---@param reader hotwick.Reader
---@param header http.Header
---@return integer status, http.Header header
function message.read_response(reader, header)
    local lines = message.read_lines(reader, {})
    local status = tonumber((lines[1] or ""):match("^HTTP/1%.%d (%d%d%d)%f[%D]"))
        or refuse(message.BAD, "its first line is not `HTTP/1.1 status`")
    if status // 100 == 1 and status ~= 101 then
        return message.read_response(reader, header)
    end
    -- The caller's table may hold an earlier response's fields.
    for name in pairs(header) do
        header[name] = nil
    end
    return status --[[@as integer]], message.parse_fields(lines, 2, header)
end

---@param value? string|string[]
---@return string
function message.joined(value)
    return type(value) == "table" and table.concat(value, ",") or value --[[@as string?]] or ""
end

---@param header http.Header
---@return integer|"chunked"|nil
function message.framing(header)
    local coding, length = message.joined(header["transfer-encoding"]):lower(), header["content-length"]
    if coding == "chunked" then
        return length and refuse(message.BAD, "it has both a length and chunks") or "chunked"
    elseif coding ~= "" and coding ~= "identity" then
        refuse(message.UNSUPPORTED, "its transfer-encoding is " .. coding)
    elseif length then
        return math.tointeger(tonumber(message.joined(length):match("^%d+$")))
            or refuse(message.BAD, "its content-length is not one number")
    end
end

---@param size number
---@param limit integer
local function check_size(size, limit)
    if size > limit then
        refuse(message.TOO_LARGE, ("its body is over %d bytes"):format(limit))
    end
end

---@param reader hotwick.Reader
---@param header http.Header Takes the fields that follow the last chunk, unless it has them.
---@param limit integer
---@return string?
local function read_chunk(reader, header, limit)
    local digits, extension = (reader:line(LONGEST_CHUNK_LINE) or ""):match("^(%x+)[ \t]*(%C*)$")
    if not digits or extension:find("^[^;]") then
        refuse(message.BAD, "a chunk does not begin with its size")
    end
    -- As a float, since a long integer would wrap round.
    local size = tonumber("0x" .. digits .. ".0") or math.huge
    check_size(size, limit)
    if size > 0 then
        local chunk = reader:read(math.tointeger(size))
        return reader:read(2) == "\r\n" and chunk or refuse(message.BAD, "a chunk is longer than it says")
    end
    for name, value in pairs(message.parse_fields(message.read_lines(reader, {}), 1, {})) do
        header[name] = header[name] or value
    end
end

---Makes a function that gives each piece of a body, and then nil.
---@param reader hotwick.Reader
---@param framing integer|"chunked"|nil With none, the body ends with the connection.
---@param header http.Header
---@return fun(limit?: integer): string?
function message.pieces(reader, framing, header)
    return function(limit)
        if framing == "chunked" then
            return read_chunk(reader, header, limit or driver.RECEIVE_LIMIT)
        elseif framing == 0 then
            return nil
        elseif framing then
            local piece = reader:some(framing --[[@as integer]])
            framing = framing - #piece
            return piece
        end
        local ok, piece = pcall(reader.some, reader)
        return ok and piece or piece ~= sockethelper.socket_error and error(piece, 0) or nil
    end
end

---@param reader hotwick.Reader
---@param framing integer|"chunked"|nil
---@param header http.Header
---@param limit? integer
---@return string
function message.read_body(reader, framing, header, limit)
    limit = math.tointeger(limit) or driver.RECEIVE_LIMIT
    if type(framing) == "number" then
        check_size(framing, limit)
        return reader:read(framing)
    end
    local next_piece, pieces, size = message.pieces(reader, framing, header), {}, 0
    while true do
        local piece = next_piece(limit - size)
        if not piece then
            return table.concat(pieces)
        end
        pieces[#pieces + 1], size = piece, size + #piece
        check_size(size, limit)
    end
end

---@param text any
---@return string
function message.token(text)
    return tostring(text):match("^" .. TOKEN .. "$") or error(("%q cannot be a name in HTTP"):format(text), 0)
end

---A whole head. `own` are the fields that the sender works out, and replace any in `given`.
---@param start string The first line.
---@param given? table<string, any>
---@param own table<string, string|integer|false> By lower-case name. One that is false is left out.
---@return string
function message.head(start, given, own)
    local lines = { start }
    local function add(name, value)
        if tostring(value):find("[\0\r\n]") then
            error(("the header %s has a line break or a zero byte in its value"):format(name), 0)
        end
        lines[#lines + 1] = ("%s: %s"):format(name, value)
    end
    for name, value in pairs(given or {}) do
        if own[message.token(name):lower()] == nil then
            for _, each in ipairs(type(value) == "table" and value or { value }) do
                add(name, each)
            end
        end
    end
    for name, value in pairs(own) do
        if value then
            add(name, value)
        end
    end
    return table.concat(lines, "\r\n") .. "\r\n\r\n"
end

return message
