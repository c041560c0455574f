-- Sets up `require` in a new service, and runs its main file.

local command, built_in_module, built_in_service, search = ...

-- What skynet called these before 1.1. A game's own module of such a name comes first.
local OLD_NAMES = " cluster crypt datacenter multicast netpack profile sharedata snax socket socketchannel \z
    socketdriver stm "

---@param name string
---@return function|string loader, string? path
package.searchers[2] = function(name)
    local loader = built_in_module(name)
    if loader then
        return loader, name
    end
    local own, path = search(name:gsub("%.", "/"), package.path)
    if not own and OLD_NAMES:find(" " .. name .. " ", 1, true) and not package.searchpath(name, package.cpath) then
        return function()
            return require("skynet." .. name)
        end
    end
    return own or path, path
end

local getenv = require("hotwick.native.skynet").getenv
package.path = getenv("lua_path") or "./lualib/?.lua;./lualib/?/init.lua"
package.cpath = getenv("lua_cpath") or "./luaclib/?.so"

local read_and_compile = loadfile

---@param path? string
---@param ... any A mode, and an environment.
---@return function?, string?
function _G.loadfile(path, ...)
    if path == nil or select("#", ...) > 0 then
        return read_and_compile(path, ...)
    end
    return require("skynet.codecache").load(path)
end

local words = {}
for word in command:gmatch("%S+") do
    words[#words + 1] = word
end
local name = words[1] or error("no service was named", 0)
_G.SERVICE_NAME = name

local main = built_in_service(name)
if not main then
    local path, pattern
    main, path, pattern = search(name, getenv("luaservice") or "./service/?.lua")
    if not main then
        error(("there is no service %q: %s"):format(name, path:gsub("\n\t", ", ")), 0)
    end
    -- A service that has a folder of its own finds modules there.
    local folder = pattern:match("^(.*/)[^/?]+$")
    _G.SERVICE_PATH = folder and path:match("^.*/") or pattern:match("^.*/")
    package.path = folder and _G.SERVICE_PATH .. "?.lua;" .. package.path or package.path
end

local preload = getenv("preload")
if preload then
    assert(loadfile(preload))(table.unpack(words))
end
_G.require = require("skynet.require").require
main(table.unpack(words, 2))
