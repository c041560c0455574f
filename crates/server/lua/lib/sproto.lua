-- Schemas, and requests and responses on top of them. `annotations/sproto.lua` describes the core.

local core = require("sproto.core")

local decode, encode, pencode, unpack = core.decode, core.encode, core.pencode, core.unpack

---@class sproto
---@field __cobj lightuserdata
---@field types table<string, lightuserdata>
---@field protocols table<string|integer, sproto.Protocol>
local sproto = { pack = core.pack, unpack = unpack }
local schemas = { __index = sproto }

---@class sproto.Protocol
---@field name string
---@field tag integer
---@field request? lightuserdata
---@field response? lightuserdata

---One end of a connection. Projects reach its fields by skynet's names.
---@class sproto.Host
---@field __proto sproto
---@field __package lightuserdata The type of each message's header.
---@field __session table<integer, lightuserdata|true> The responses that are awaited.
local host = {}
local hosts = { __index = host }

---@param handle lightuserdata From `sproto.core`.
---@return sproto
function sproto.sharenew(handle)
    return setmetatable({ __cobj = handle, types = {}, protocols = {} }, schemas)
end

---@param binary string From `sprotoparser`.
---@return sproto
function sproto.new(binary)
    local handle, failure = core.newproto(binary)
    return sproto.sharenew(handle or error(failure, 2))
end

---@param text string
---@return sproto
function sproto.parse(text)
    return sproto.new(require("sprotoparser").parse(text))
end

---@param name string
---@return boolean
function sproto:exist_type(name)
    return core.querytype(self.__cobj, name) ~= nil
end

---@param name string|integer
---@return boolean
function sproto:exist_proto(name)
    return self.protocols[name] ~= nil or core.protocol(self.__cobj, name) ~= nil
end

---@param schema sproto
---@param name string
---@return lightuserdata
local function type_named(schema, name)
    local found = schema.types[name]
    if not found then
        found = core.querytype(schema.__cobj, name) or error(("type not found: %s"):format(name), 3)
        schema.types[name] = found
    end
    return found
end

---@param key string|integer A protocol's name or tag.
---@return sproto.Protocol
function sproto:queryproto(key)
    local found = self.protocols[key]
    if not found then
        local other, request, response = core.protocol(self.__cobj, key)
        if not other then
            error(("protocol %s not found"):format(key), 3)
        end
        local is_name = type(key) == "string"
        local name, tag = is_name and key or other, is_name and other or key
        found = { name = name --[[@as string]], tag = tag --[[@as integer]], request = request, response = response }
        self.protocols[key], self.protocols[other] = found, found
    end
    return found
end

---@param name string
---@param value table
---@return string
function sproto:encode(name, value)
    return encode(type_named(self, name), value)
end

---Encodes, and packs.
---@param name string
---@param value table
---@return string
function sproto:pencode(name, value)
    return pencode(type_named(self, name), value)
end

---@param name string
---@param ... any A string, or a pointer and a size.
---@return table, integer size
function sproto:decode(name, ...)
    return decode(type_named(self, name), ...)
end

---Unpacks, and decodes.
---@param name string
---@param ... any
---@return table, integer size
function sproto:pdecode(name, ...)
    return decode(type_named(self, name), unpack(...))
end

---@param key string|integer
---@param value? table
---@return string, integer tag
function sproto:request_encode(key, value)
    local protocol = self:queryproto(key)
    return encode(protocol.request, value), protocol.tag
end

---@param key string|integer
---@param value? table
---@return string
function sproto:response_encode(key, value)
    return encode(self:queryproto(key).response, value)
end

---@param key string|integer
---@param ... any
---@return table?, string name
function sproto:request_decode(key, ...)
    local protocol = self:queryproto(key)
    return decode(protocol.request, ...), protocol.name
end

---@param key string|integer
---@param ... any
---@return table?, integer? size
function sproto:response_decode(key, ...)
    return decode(self:queryproto(key).response, ...)
end

local PARTS = { REQUEST = "request", RESPONSE = "response" }

---The empty value of each field of a type, or of a protocol's part.
---@param name string
---@param part? "REQUEST"|"RESPONSE"
---@return table?
function sproto:default(name, part)
    if part == nil then
        return core.default(type_named(self, name))
    end
    local found = self:queryproto(name)[PARTS[part] or error('the part is "REQUEST" or "RESPONSE"', 2)]
    return found and core.default(found)
end

---@param header_type? string "package", unless given.
---@return sproto.Host
function sproto:host(header_type)
    local found = type_named(self, header_type or "package")
    return setmetatable({ __proto = self, __package = found, __session = {} }, hosts)
end

-- One table serves every message, which then makes no garbage for its header.
local header = {}

---Reads a message. A request gives "REQUEST", its name, its value, a function that makes the response if
---one is wanted, and `ud`. A response gives "RESPONSE", its session, its value and `ud`.
---@param ... any A string, or a pointer and a size.
---@return "REQUEST"|"RESPONSE", string|integer, table?, any, any
function host:dispatch(...)
    local message, header_type = unpack(...), self.__package
    header.type, header.session, header.ud = nil, nil, nil
    local _, size = decode(header_type, message, header)
    local tag, session, ud, body = header.type, header.session, header.ud, message:sub(size + 1)
    if tag then
        local protocol = self.__proto:queryproto(tag)
        return "REQUEST", protocol.name, decode(protocol.request, body), session and function(value, response_ud)
            header.type, header.session, header.ud = nil, session, response_ud
            return pencode(header_type, header, protocol.response, value)
        end, ud
    end
    local response = self.__session[session or error("session not found: the header has no type or session", 2)]
    if not response then
        error(("Unknown session %s: no request awaits this response"):format(session), 2)
    end
    self.__session[session] = nil
    return "RESPONSE", session, decode(response ~= true and response or nil, body), ud
end

---Gives a function that makes requests for the other end, whose schema this is.
---@param schema sproto
---@return fun(name: string, value?: table, session?: integer, ud?: any): string
function host:attach(schema)
    return function(name, value, session, ud)
        local protocol = schema:queryproto(name)
        header.type, header.session, header.ud = protocol.tag, session, ud
        local message = pencode(self.__package, header, protocol.request, value)
        if session then
            self.__session[session] = protocol.response or true
        end
        return message
    end
end

return sproto
