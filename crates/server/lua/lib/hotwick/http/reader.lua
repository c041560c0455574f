-- Puts a buffer in front of a function that reads, such as `sockethelper.readfunc` makes.

---@class hotwick.Reader
---@field source fun(size?: integer): string Raises an error at the end. It may ignore the size.
---@field bytes string
---@field position integer Of the first byte that has not been taken.
local reader = {}
reader.__index = reader

---@param source fun(size?: integer): string
---@param bytes? string Comes first.
---@return hotwick.Reader
function reader.new(source, bytes)
    return setmetatable({ source = source, bytes = bytes or "", position = 1 }, reader)
end

---Takes what is in the buffer, and reads nothing.
---@return string
function reader:rest()
    local rest = self.bytes:sub(self.position)
    self.bytes, self.position = "", 1
    return rest
end

---At least one byte.
---@param most? integer
---@return string
function reader:some(most)
    while self.position > #self.bytes do
        self.bytes, self.position = self.source(), 1
    end
    return self:read(math.min(#self.bytes - self.position + 1, most or math.maxinteger))
end

---@param size? integer With none, whatever there is.
---@return string
function reader:read(size)
    if not size then
        return self:some()
    end
    local missing = size - (#self.bytes - self.position + 1)
    if missing > 0 then
        local parts = { self:rest() }
        repeat
            parts[#parts + 1] = self.source(missing)
            missing = missing - #parts[#parts]
        until missing <= 0
        self.bytes = table.concat(parts)
    end
    local taken = self.bytes:sub(self.position, self.position + size - 1)
    self.position = self.position + size
    if missing >= 0 then
        self.bytes, self.position = "", 1
    end
    return taken
end

---A line without its CR LF, or nil if with them it is over `most` bytes.
---@param most integer
---@return string?
function reader:line(most)
    local searched = 0
    while true do
        local stop = self.bytes:find("\r\n", self.position + searched, true)
        local length = (stop and stop + 2 or #self.bytes + 2) - self.position
        if length > most then
            return nil
        elseif stop then
            local line = self.bytes:sub(self.position, stop - 1)
            self.position = stop + 2
            return line
        end
        local more = self.source()
        self.bytes, searched = self:rest() .. more, math.max(length - 2, 0)
    end
end

return reader
