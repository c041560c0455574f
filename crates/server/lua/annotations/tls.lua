---@meta hotwick.native.tls
-- `src/native/tls.rs`.

---@class hotwick.TlsSession
---@field decrypt fun(self: hotwick.TlsSession, received: string): string, boolean And whether the peer has finished.
---@field encrypt fun(self: hotwick.TlsSession, plain: string): string With any of the handshake that is due.
---@field finish fun(self: hotwick.TlsSession) The next `encrypt` says goodbye.
---@field is_ready fun(self: hotwick.TlsSession): boolean Whether the handshake is over.

---@class hotwick.TlsSide
---@field begin fun(self: hotwick.TlsSide, host?: string): hotwick.TlsSession A client names the host.

---@class hotwick.native.tls
---@field client fun(trusted_file?: string): hotwick.TlsSide
---@field server fun(certificate_file: string, key_file: string): hotwick.TlsSide
local tls = {}

return tls
