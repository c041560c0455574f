---@meta skynet.core
-- `src/native/core.rs`.

---@alias skynet.Address integer|string A number, a name, or a number written as ":0000000a".

---@class skynet.core
---@field abort fun(failure?: string) Ends the server, with a non-zero status if there is a failure.
---@field answer fun(request: integer, ok: any, message?: any, size?: integer): boolean Ends what `defer` took.
---@field callback fun(receiver?: function, owns_payload?: boolean) With nothing, messages are dispatched.
---@field defer fun(): integer? Takes the running coroutine's request; nil if that was only a send.
---@field find fun(address: skynet.Address): integer?
---@field harbor fun(address: integer): integer, boolean
---@field hooks fun(): table<string, function>
---@field is_alive fun(address: skynet.Address): boolean
---@field is_wanted fun(request: integer): boolean
---@field kill fun(address: skynet.Address)
---@field killthread fun(thread: thread): boolean
---@field launch fun(command: string): integer
---@field log fun(source: integer, text: string) Writes to the log, past any log service.
---@field memlimit fun(bytes: integer)
---@field monitor fun(address: skynet.Address)
---@field name fun(name: string, address: skynet.Address): boolean
---@field reopen_log fun()
---@field send fun(address: skynet.Address, kind: integer, session?: integer, message: any, size?: integer): integer?
---@field services fun(): table<integer, string> Each one's name and arguments.
---@field setenv fun(key: string, value: string|number): boolean
---@field signal fun(address: skynet.Address): boolean Stops the message that it is running, if any.
---@field started fun(failure?: string)
---@field stat fun(what: "mqlen"|"message"|"endless"|"cpu"|"time"): any
---@field term fun(address: skynet.Address) Fails every call to it.
---@field trace fun(tag: string, event: string)
---@field tracetag fun(begin?: boolean): string?
---@field waiting fun(): table<integer, thread> By session.
local core = {}

return core
