-- Runs every loaded module's top level again, in a realm of its own, to see what it declares.

local Graph = require("graph")
local heap = require("heap")
local internals = require("internals")
local modules = require("modules")
local outline = require("outline")

---@class Rehearsal
---@field realm Realm
---@field tables table[] What the top levels made.
---@field functions function[]
---@field made table<any, true> The same, as a set.
---@field graph Graph
---@field failures table<string, string> Errors, by the module that was being required.
---@field tried table<string, true> The modules whose top levels began.
---@field borrowed table<table, true> The environments of the modules that read the running game.

---@class RehearsalPlan
---@field order string[] The modules to require.
---@field find fun(name: string): File?, string?
---@field is_quiet fun(name: string): boolean
---@field needs_game table<string, true> Modules that load only once the game is under way.

local rehearsal = {}

---Globals that read from the running game, and write to the rehearsal.
---@param realm Realm
---@return table
local function borrowed_environment(realm)
    local live, written = modules.live, {}
    written.require = function(name)
        return live.loaded[name] or modules.require(name)
    end
    return setmetatable({}, {
        __index = function(_, name)
            if written[name] == nil then
                return live.globals[name]
            end
            return written[name]
        end,
        __newindex = function(_, name, value)
            written[name], realm.globals[name] = value, value
        end,
    })
end

---Every rehearsal draws the same random numbers, and none from the game's sequence.
---@return fun() restore
local function isolate_random()
    local _, game_state = debug.getupvalue(math.random, 1)
    ---@param state userdata
    local function use(state)
        debug.setupvalue(math.random, 1, state)
        debug.setupvalue(math.randomseed, 1, state)
    end
    use(select(2, debug.getupvalue(internals.open_math().random, 1)))
    math.randomseed(0)
    return function()
        use(game_state)
    end
end

---@param plan RehearsalPlan
---@return Rehearsal
function rehearsal.run(plan)
    local restore_heap = next(plan.needs_game) and heap.save()
    local restore_random = isolate_random()
    local failures, borrowed, tried = {}, {}, {}
    local marker = {}
    local realm = modules.new_realm(plan.find)
    realm.is_quiet = plan.is_quiet
    function realm.environment(name)
        tried[name] = true
        local environment = plan.needs_game[name] and borrowed_environment(realm)
        if environment then
            borrowed[environment] = true
        end
        return environment
    end

    modules.enter(realm)
    for _, name in ipairs(plan.order) do
        if not tried[name] and plan.find(name) then
            local ok, failure = pcall(modules.require, name)
            failures[name] = not ok and tostring(failure) or nil
        end
    end
    modules.enter(modules.live)
    restore_random()

    local tables, closures = internals.objects("table", marker), internals.objects("function", marker)
    if restore_heap then
        restore_heap()
    end
    for name, file in pairs(realm.files) do
        outline.of(name, file)
    end
    local functions, made = {}, {}
    for _, closure in ipairs(closures) do
        -- The engine's own functions hold its bookkeeping, which is no part of the game.
        if outline.of_function(closure) or not string.find(debug.getinfo(closure, "S").source, "^=hotwick/") then
            table.insert(functions, closure)
            made[closure] = true
        end
    end
    for _, object in ipairs(tables) do
        made[object] = true
    end
    return {
        realm = realm,
        tables = tables,
        functions = functions,
        made = made,
        graph = Graph.new(functions, made),
        failures = failures,
        tried = tried,
        borrowed = borrowed,
    }
end

return rehearsal
