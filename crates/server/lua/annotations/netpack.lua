---@meta skynet.netpack
-- `src/native/netpack.rs`. Whoever is given a packet's pointer frees it.

---@class skynet.netpack
---@field clear fun(queue?: userdata)
---@field filter fun(queue?: userdata, message: lightuserdata, size: integer): userdata, string?, ... An event, if any.
---@field pack fun(packet: string|lightuserdata, size?: integer): lightuserdata, integer Puts the size in front.
---@field pop fun(queue?: userdata): integer?, lightuserdata, integer A socket and a packet.
---@field tostring fun(packet: lightuserdata, size: integer): string Frees the packet.
local netpack = {}

return netpack
