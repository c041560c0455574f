---@meta hotwick.native.skynet
-- The part of `skynet` that is in `src/native`.

---@class skynet: skynet.Seldom
---@field _proto table<string|integer, skynet.Protocol>
---@field call fun(address: skynet.Address, protocol: string, ...: any): ...
---@field context fun(): integer?, integer? The running coroutine's unanswered session, and its source.
---@field dispatch_message fun(kind: integer, message: lightuserdata, size: integer, session: integer, source: integer)
---@field error fun(...: any) Writes a line to the log.
---@field exit fun()
---@field fork fun(body: function, ...: any): thread
---@field genid fun(): integer
---@field getenv fun(key: string): string?
---@field hpc fun(): integer Nanoseconds.
---@field ignoreret fun()
---@field newservice fun(name: string, ...: any): integer
---@field now fun(): integer Hundredths of a second since `starttime`.
---@field pack fun(...: any): lightuserdata, integer
---@field packstring fun(...: any): string
---@field rawcall fun(address: skynet.Address, protocol: string, message?: any, size?: integer): lightuserdata, integer
---@field rawsend fun(address: skynet.Address, protocol: string, message?: any, size?: integer): integer?
---@field redirect fun(address: skynet.Address, source: integer, protocol: string, session: integer, ...: any): integer?
---@field ret fun(message?: any, size?: integer): boolean
---@field retpack fun(...: any): boolean
---@field self fun(): integer
---@field send fun(address: skynet.Address, protocol: string, ...: any): integer?
---@field sleep fun(hundredths: integer, token?: any): "BREAK"?
---@field starttime fun(): integer
---@field timeout fun(hundredths: integer, callback: function): thread
---@field tostring fun(message?: any, size?: integer): string
---@field trash fun(message: any, size?: integer)
---@field unpack fun(message?: any, size?: integer): ...
---@field wait fun(token?: any)
---@field wakeup fun(token: any): true?
local skynet = {}

return skynet
