-- WebSocket's frames (RFC 6455, section 5).
--
--     last frame, 3 reserved bits, opcode | masked, size or 126 or 127 | [2 or 8 bytes of size] | [mask] | payload

local crypt = require("skynet.crypt")

local frames = { PROTOCOL_ERROR = 1002, TOO_BIG = 1009, LONGEST_CONTROL = 125 }

local OPCODES = { continuation = 0, text = 1, binary = 2, close = 8, ping = 9, pong = 10 }
local LAST, RESERVED, CONTROL, OPCODE = 0x80, 0x70, 0x08, 0x0f
local MASKED, SIZE_IN_2, SIZE_IN_8 = 0x80, 126, 127

local KINDS = {}
for kind, opcode in pairs(OPCODES) do
    KINDS[opcode] = kind
end

---@param kind string
---@param payload string
---@param mask? string Four bytes.
---@return string
function frames.pack(kind, payload, mask)
    local first, masked, size = LAST | OPCODES[kind], mask and MASKED or 0, #payload
    local head
    if size < SIZE_IN_2 then
        head = string.char(first, masked | size)
    elseif size <= 0xffff then
        head = (">BBI2"):pack(first, masked | SIZE_IN_2, size)
    else
        head = (">BBI8"):pack(first, masked | SIZE_IN_8, size)
    end
    return mask and head .. mask .. crypt.xor_str(payload, mask) or head .. payload
end

---Makes the function that reads the next whole message or control frame, and gives its kind and payload.
---For a peer's mistake it gives "mistake", the cause, and the status to close with.
---@param reader hotwick.Reader
---@param limit integer
---@return fun(): string, string, integer?
function frames.reader(reader, limit)
    -- Of the message that has begun, which control frames may interrupt.
    local begun, parts, gathered = nil, {}, 0
    return function()
        while true do
            local first, second = reader:read(2):byte(1, 2)
            local kind, size = KINDS[first & OPCODE], second & ~MASKED
            local is_last, is_control = first & LAST ~= 0, first & CONTROL ~= 0
            if size >= SIZE_IN_2 then
                size = size == SIZE_IN_2 and (">I2"):unpack(reader:read(2)) or (">I8"):unpack(reader:read(8))
            end
            if not kind or first & RESERVED ~= 0 or size < 0 then
                return "mistake", "a frame is of no known kind", frames.PROTOCOL_ERROR
            elseif is_control and (not is_last or size > frames.LONGEST_CONTROL) then
                return "mistake", "a control frame is too long", frames.PROTOCOL_ERROR
            elseif not is_control and (kind == "continuation") ~= (begun ~= nil) then
                return "mistake", "a message's frames are out of order", frames.PROTOCOL_ERROR
            elseif not is_control and size > limit - gathered then
                return "mistake", ("a message is over %d bytes"):format(limit), frames.TOO_BIG
            end
            local mask = second & MASKED ~= 0 and reader:read(4)
            local payload = mask and crypt.xor_str(reader:read(size), mask) or reader:read(size)
            if is_control or is_last and not begun then
                return kind, payload
            end
            parts[#parts + 1], gathered, begun = size > 0 and payload or nil, gathered + size, begun or kind
            if is_last then
                kind, payload, begun, parts, gathered = begun, table.concat(parts), nil, {}, 0
                return kind, payload
            end
        end
    end
end

return frames
