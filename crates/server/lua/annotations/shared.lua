---@meta
-- `src/native/shared`.

---`hotwick.native.sharetable`
---@class hotwick.FrozenTables
---@field names fun(): string[]
---@field publish fun(name: string, value: table)
---@field query fun(name: string): table?
---@field update fun(...: string)

---`hotwick.native.sharedata`
---@class hotwick.Trees
---@field deepcopy fun(name: string, ...: string|integer): any
---@field delete fun(name: string)
---@field open fun(name: string): table A new proxy of the whole.
---@field publish fun(name: string, value: table, may_exist: boolean)
---@field refresh fun(proxy: table): boolean Takes the newest version. False if the name has been deleted.

---`hotwick.native.multicast`
---@class hotwick.Channels
---@field delete fun(channel: integer)
---@field new fun(): integer
---@field publish fun(channel: integer, message: any, size?: integer)
---@field subscribe fun(channel: integer, is_wanted: boolean)

---`skynet.stm`
---@class skynet.stm
---@field copy fun(writer: function): lightuserdata To send to readers.
---@field new fun(message: any, size?: integer): fun(message: any, size?: integer) A writer.
---@field newcopy fun(copy: lightuserdata): fun(unpack: function, argument?: any): boolean, ... A reader.
