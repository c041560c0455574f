-- `require`. Modules load into a realm: the live one, or one that a reload rehearses in.

local declared = require("declared")
local internals = require("internals")
---@type Natives
local natives = require("natives")
local sandbox = require("sandbox")

---What the host gives the engine's own Lua.
---@class Natives
---@field trusted boolean Whether scripts get all of `io` and `os`.
---@field engine table<string, table> The `hotwick.*` modules.
---@field roots string[] The folders that `require` searches.
---@field read fun(path: string): string?, string? The newest text of a file, or why there is none.
---@field compile fun(path: string, source: string): function?, string?
---@field change_load_depth fun(by: integer)
---@field suggest fun(word: string, known: string[]): string
---@field time fun(): integer
---@field write fun(text: string)

---One version of one script.
---@class File
---@field path string
---@field source string
---@field chunk function

---@class Realm
---@field globals table
---@field loaded table<string, any>
---@field preload table<string, function>
---@field string table What `("text"):method()` looks in.
---@field files table<string, File> By module name.
---@field entries string[] The modules that were required from outside any top level, in order.
---@field loading string[] The modules whose top levels are running.
---@field find fun(name: string): File?, string?
---@field environment? fun(name: string): table? Gives a module other globals than the realm's.
---@field is_quiet? fun(name: string): boolean

local modules = {}

---@type Realm
local current

---The files that could hold a module, in the order that they are tried.
---@param name string
---@return string[]
local function candidates(name)
    local paths, stem = {}, string.gsub(name, "%.", "/")
    for _, root in ipairs(natives.roots) do
        table.insert(paths, root .. stem .. ".lua")
        table.insert(paths, root .. stem .. "/init.lua")
    end
    return paths
end

---@param name string
---@return string
local function not_found(name)
    local known = {}
    for engine_name in pairs(natives.engine) do
        table.insert(known, engine_name)
    end
    if string.find(name, "^hotwick%.") then
        return string.format("the engine has no module %q here%s", name, natives.suggest(name, known))
    end
    return string.format("module %q not found; looked for %s", name, table.concat(candidates(name), ", "))
end

---Finds and compiles the newest version of a module, unless that is still `known`.
---Gives nothing if there is no such module, and nil and the cause if it is broken.
---@param name string
---@param known? File
---@return File?, string?
function modules.read(name, known)
    for _, path in ipairs(candidates(name)) do
        local source, failure = natives.read(path)
        if known and known.path == path and known.source == source then
            return known
        elseif source then
            local chunk, mistake = natives.compile(path, source)
            return chunk and { path = path, source = source, chunk = chunk }, mistake
        elseif failure then
            return nil, failure
        end
    end
end

---@param realm Realm
---@param name string
---@param loader function
---@param path string
---@return any
local function run_top_level(realm, name, loader, path)
    local was_quiet = sandbox.quiet
    sandbox.quiet = realm.is_quiet ~= nil and realm.is_quiet(name)
    table.insert(realm.loading, name)
    natives.change_load_depth(1)
    local _ <close> = setmetatable({}, {
        __close = function()
            natives.change_load_depth(-1)
            table.remove(realm.loading)
            sandbox.quiet = was_quiet
        end,
    })
    local value
    -- As in stock Lua a top level may not yield, and nothing can yield through gsub.
    local _ = string.gsub(" ", " ", function()
        value = loader(name, path)
    end)
    return value
end

---@param name string
---@return any, string?
function modules.require(name)
    if type(name) ~= "string" then
        error("bad argument #1 to 'require' (string expected, got " .. type(name) .. ")", 2)
    end
    local realm = current
    name = string.gsub(name, "[/\\]", ".")
    local known = realm.loaded[name] or natives.engine[name]
    if known then
        return known
    end
    for index, outer in ipairs(realm.loading) do
        if outer == name then
            local cycle = table.concat(realm.loading, " -> ", index)
            error(string.format("modules require each other: %s -> %s", cycle, name), 2)
        end
    end

    local marker, outermost = {}, #realm.loading == 0
    local loader, path, file = realm.preload[name], ":preload:", nil
    if not loader then
        local mistake
        file, mistake = realm.find(name)
        if not file then
            error(mistake or not_found(name), mistake and 0 or 2)
        end
        loader, path = internals.instantiate((internals.prototype(file.chunk))), file.path
        debug.setupvalue(loader, 1, realm.environment and realm.environment(name) or realm.globals)
    end
    local value = run_top_level(realm, name, loader, path)
    if value ~= nil then
        realm.loaded[name] = value
    elseif realm.loaded[name] == nil then
        realm.loaded[name] = true
    end
    if file and outermost and not realm.files[name] then
        table.insert(realm.entries, name)
    end
    realm.files[name] = file
    if outermost and realm == modules.live then
        declared.since(marker, realm.globals)
    end
    return realm.loaded[name], path
end

-- Bytecode is refused, since Lua does not verify it.
---@param chunk string|function
---@param name? string
---@param _ any
---@param ... table
---@return function?, string?
local function load_text(chunk, name, _, ...)
    if select("#", ...) == 0 then
        return load(chunk, name, "t", current.globals)
    end
    return load(chunk, name, "t", ...)
end

---@param find fun(name: string): File?, string?
---@return Realm
function modules.new_realm(find)
    local globals = sandbox.new_globals({ load = load_text, require = modules.require })
    return {
        globals = globals,
        loaded = globals.package.loaded,
        preload = globals.package.preload,
        string = globals.string,
        files = {},
        entries = {},
        loading = {},
        find = find,
    }
end

local string_metatable = getmetatable("")

---Makes `require`, `load` and strings' methods use this realm.
---@param realm Realm
function modules.enter(realm)
    current = realm
    rawset(string_metatable, "__index", realm.string)
end

local marker = {}
modules.live = modules.new_realm(modules.read)
declared.since(marker, modules.live.globals)
modules.enter(modules.live)

return modules
