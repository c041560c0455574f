-- What cluster nodes send each other, byte for byte as skynet does. Each frame has its size in front, in
-- two big-endian bytes. Other numbers are little-endian and take four bytes, and a kind takes one.
--
-- Requests. An address is a number, or with `NAMED` in the kind a name with its size in one byte in front.
--
--     WHOLE            address | session, or 0 for a send | message
--     BEGIN            address | session | size of the message; `ONE_WAY` in the kind makes it a send
--     PART, LAST_PART  session | piece
--     TRACE            the tag of the next request
--
-- Answers begin with the session, and then have a kind.
--
--     FAILED           cause
--     ANSWER           message
--     LONG_ANSWER      size of the message, which `ANSWER_PART`s and an `ANSWER_END` then carry

local frames = {}

local WHOLE, BEGIN, PART, LAST_PART, TRACE, ONE_WAY, NAMED = 0, 1, 2, 3, 4, 0x40, 0x80
local FAILED, ANSWER, LONG_ANSWER, ANSWER_PART, ANSWER_END = 0, 1, 2, 3, 4
local PIECE_SIZE = 0x8000
local LONGEST_NAME = 255

local pack, unpack = string.pack, string.unpack

---@class hotwick.ClusterRequest
---@field address integer|string
---@field session integer Zero if no answer is wanted.
---@field message string
---@field trace? string

---@param message string
---@param head string Goes before each piece but the last.
---@param last_head string
---@return string[]
local function pieces(message, head, last_head)
    local list = {}
    for first = 1, #message, PIECE_SIZE do
        local last = first + PIECE_SIZE - 1
        list[#list + 1] = pack(">s2", (last < #message and head or last_head) .. message:sub(first, last))
    end
    return list
end

---@param address integer|string
---@param session integer
---@param message string
---@param is_one_way? boolean
---@return string first, string[]? more
function frames.request(address, session, message, is_one_way)
    local is_named = type(address) == "string"
    if not (is_named and #address >= 1 and #address <= LONGEST_NAME or math.type(address) == "integer") then
        error(("%q is no address; give a number, or a name of 1 to 255 bytes"):format(tostring(address)), 0)
    end
    local layout, named = is_named and "<Bs1I4" or "<BI4I4", is_named and NAMED or 0
    if #message < PIECE_SIZE then
        return pack(">s2", pack(layout, named | WHOLE, address, is_one_way and 0 or session) .. message)
    end
    local kind = named | BEGIN | (is_one_way and ONE_WAY or 0)
    return pack(">s2", pack(layout .. "I4", kind, address, session, #message)),
        pieces(message, pack("<BI4", PART, session), pack("<BI4", LAST_PART, session))
end

---@param tag string
---@return string
function frames.trace(tag)
    return pack(">s2", pack("B", TRACE) .. tag:sub(1, PIECE_SIZE))
end

---@param session integer
---@param ok boolean
---@param message string Or the cause of a failure.
---@return string first, string[]? more
function frames.answer(session, ok, message)
    if not ok or #message <= PIECE_SIZE then
        return pack(">s2", pack("<I4B", session, ok and ANSWER or FAILED) .. message:sub(1, PIECE_SIZE))
    end
    return pack(">s2", pack("<I4BI4", session, LONG_ANSWER, #message)),
        pieces(message, pack("<I4B", session, ANSWER_PART), pack("<I4B", session, ANSWER_END))
end

---Gathers the long messages of one connection, which together may not be over `limit`.
---@param limit integer
---@return fun(session: integer, size: integer): table begin
---@return fun(session: integer, piece: string, is_last: boolean): string?, table? add
local function gatherer(limit)
    local unfinished, promised = {}, 0
    local function begin(session, size)
        promised = promised + math.max(size, PIECE_SIZE)
        assert(promised <= limit, "its messages are over socket_receive_limit")
        unfinished[session] = { size = size, missing = size }
        return unfinished[session]
    end
    local function add(session, piece, is_last)
        local long = unfinished[session] or error("it sent a piece of no message", 0)
        long[#long + 1], long.missing = piece, long.missing - #piece
        assert(#piece > 0 and long.missing >= 0 and is_last == (long.missing == 0), "a message has the wrong size")
        if is_last then
            unfinished[session], promised = nil, promised - math.max(long.size, PIECE_SIZE)
            return table.concat(long), long
        end
    end
    return begin, add
end

---Makes the function that takes a connection's frames, and gives each request once it is whole.
---It raises an error for a frame that is wrong.
---@param limit integer
---@return fun(frame: string): hotwick.ClusterRequest?
function frames.request_reader(limit)
    local begin, add = gatherer(limit)
    local next_trace
    return function(frame)
        local kind = unpack("B", frame)
        if kind == TRACE then
            next_trace = frame:sub(2)
            return nil
        elseif kind == PART or kind == LAST_PART then
            local session, position = unpack("<I4", frame, 2)
            local message, long = add(session, frame:sub(position), kind == LAST_PART)
            return long and { address = long.address, session = long.session, message = message, trace = long.trace }
        end
        local address, session, position = unpack(kind & NAMED == 0 and "<I4I4" or "<s1I4", frame, 2)
        local trace = next_trace
        next_trace = nil
        if kind & ~NAMED == WHOLE then
            return { address = address, session = session, message = frame:sub(position), trace = trace }
        end
        assert(kind & ~(NAMED | ONE_WAY) == BEGIN, "it sent a frame of an unknown kind")
        local long = begin(session, (unpack("<I4", frame, position)))
        long.address, long.session, long.trace = address, kind & ONE_WAY == 0 and session or 0, trace
    end
end

---The same for answers: the function gives the session, whether it succeeded, and the message or the cause.
---@param limit integer
---@return fun(frame: string): integer?, boolean?, string?
function frames.answer_reader(limit)
    local begin, add = gatherer(limit)
    return function(frame)
        local session, kind, position = unpack("<I4B", frame)
        if kind == ANSWER or kind == FAILED then
            return session, kind == ANSWER, frame:sub(position)
        elseif kind == LONG_ANSWER then
            begin(session, (unpack("<I4", frame, position)))
            return nil
        end
        assert(kind == ANSWER_PART or kind == ANSWER_END, "it sent a frame of an unknown kind")
        local message = add(session, frame:sub(position), kind == ANSWER_END)
        return message and session, true, message
    end
end

return frames
