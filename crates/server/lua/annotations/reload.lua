---@meta hotwick.native.reload
-- `src/native/reload.rs`. A version is the number of one compiled text of one file.

---@class hotwick.Script
---@field name string
---@field path string
---@field role "module"|"main"|"preload"|"loose"
---@field version integer
---@field chunk function
---@field first integer
---@field last integer
---@field is_late boolean

---@class hotwick.native.reload
---@field lead fun(on: boolean): boolean Takes or gives up the right to run a reload; false if another has it.
---@field propose fun(): string[], string[], string[] The changed files, the unreadable ones, and syntax errors.
---@field accept fun() Gives what was proposed to services that load it from now on.
---@field behind fun(is_trial: boolean): integer[] The services that run an old version of something.
---@field stamp fun(): integer Changes when a file does.
---@field interrupt fun(address: integer): boolean Stops its script, if it is reloading.
---@field part fun(name: string): function One of the reloader's modules.
---@field built_in fun(name: string): function? One of the engine's.
---@field open_internals fun(): table
---@field begin fun(): hotwick.Script[], string, integer What it has loaded lately, its command, its memory limit.
---@field finish fun(versions: integer[], memory_limit: integer)
---@field newest fun(version: integer, is_trial: boolean): function?, integer? Nothing, if that is the newest.
---@field read fun(path: string, is_trial: boolean): function?, any With its version, or nil and a mistake.
---@field source fun(version: integer): string
local reload = {}

return reload
