-- Like `http.sockethelper`, through TLS. A client checks the server's certificate and name.

local native = require("hotwick.native.tls")
local reader = require("hotwick.http.reader")
local skynet = require("skynet")
local socket = require("skynet.socket")
local sockethelper = require("http.sockethelper")

---@class http.TlsContext
---@field client? hotwick.TlsSide
---@field server? hotwick.TlsSide
local contexts = {}
contexts.__index = contexts

---@class http.Tls
---@field side hotwick.TlsSide
---@field host? string
---@field id? integer
---@field session? hotwick.TlsSession
---@field plain? hotwick.Reader
---@field has_ended? boolean

local tlshelper = {}

---@param certificate_file string
---@param key_file string
function contexts:set_cert(certificate_file, key_file)
    self.server = native.server(certificate_file, key_file)
end

function contexts.set_ciphers()
    skynet.error("set_ciphers is ignored: only the safe ciphers of TLS 1.2 and 1.3 are offered")
end

---@return http.TlsContext
function tlshelper.newctx()
    return setmetatable({}, contexts)
end

---@param side "client"|"server"
---@param context http.TlsContext
---@param host? string
---@return http.Tls
function tlshelper.newtls(side, context, host)
    if side == "client" then
        context.client = context.client or native.client(skynet.getenv("cafile"))
    end
    return { side = context[side] or error("a TLS server needs set_cert first", 2), host = host }
end

---Reads once, and answers whatever TLS itself asks for.
---@param id integer
---@param tls http.Tls
---@return string
local function receive(id, tls)
    local session = tls.session or error("the TLS handshake has not been made", 0)
    if tls.has_ended then
        error(sockethelper.socket_error(("socket %d has closed"):format(id)))
    end
    local ok, plain, has_ended = pcall(session.decrypt, session, sockethelper.readfunc(id)())
    socket.write(id, session:encrypt(""))
    tls.has_ended = has_ended
    return ok and plain or error(plain, 0)
end

---Makes the function that shakes hands.
---@param id integer
---@param tls http.Tls
---@return fun(host?: string)
function tlshelper.init_requestfunc(id, tls)
    return function(host)
        local session, early = tls.side:begin(tls.host or host and host:match("^[^:]*")), ""
        tls.id, tls.session = id, session
        socket.write(id, session:encrypt(""))
        while not session:is_ready() do
            early = early .. receive(id, tls)
        end
        tls.plain = reader.new(function()
            return receive(id, tls)
        end, early)
    end
end

tlshelper.init_responsefunc = tlshelper.init_requestfunc

---@param tls http.Tls
---@return fun()
function tlshelper.closefunc(tls)
    return function()
        if tls.session then
            tls.session:finish()
            socket.write(tls.id, tls.session:encrypt(""))
        end
    end
end

---@param _ integer
---@param tls http.Tls
---@return fun(size?: integer): string
function tlshelper.readfunc(_, tls)
    return function(size)
        return assert(tls.plain, "the TLS handshake has not been made"):read(size)
    end
end

---@param id integer
---@param tls http.Tls
---@return fun(bytes: string)
function tlshelper.writefunc(id, tls)
    local write = sockethelper.writefunc(id)
    return function(bytes)
        write(assert(tls.session, "the TLS handshake has not been made"):encrypt(bytes))
    end
end

---@param _ integer
---@param tls http.Tls
---@return fun(): string
function tlshelper.readallfunc(_, tls)
    return function()
        return require("hotwick.http.message").read_body(assert(tls.plain), nil, {})
    end
end

return tlshelper
