-- A `require` whose modules may wait, and which runs what they give `skynet.init` before it returns.
-- With it are the `loadfile` and `dofile` that use the cache of compiled files.

local loader = {}

local loaded, plain_require, running = package.loaded, require, coroutine.running
local cache, read_and_compile = require("skynet.codecache"), loadfile

-- What `skynet.init` has been given, by the coroutine that is loading. The main file's wait for `start`.
---@type table<thread, function[]>
local initialisers = { [running()] = {} }
local main_thread = running()

-- For each module that is loading, the coroutine that loads it and then those that wait for it.
---@type table<string, thread[]>
local loading = {}

---@param thread thread
local function run_initialisers(thread)
    for _, initialise in ipairs(initialisers[thread]) do
        initialise()
    end
end

---@param name string
local function load_module(name)
    for _, searcher in ipairs(package.searchers) do
        local open, path = searcher(name)
        if type(open) == "function" then
            local module = open(name, path)
            cache.finish(name)
            run_initialisers((running()))
            if module ~= nil or loaded[name] == nil then
                loaded[name] = module == nil or module
            end
            return
        end
    end
    plain_require(name) -- For its error.
end

---@param name string
---@return any
function loader.require(name)
    local thread, is_main = running()
    if loaded[name] ~= nil then
        return loaded[name]
    elseif is_main then
        local module = plain_require(name)
        cache.finish(name)
        return module
    end
    local skynet, queue = plain_require("hotwick.native.skynet"), loading[name]
    if queue then
        if queue[1] == thread then
            error(("module %q requires itself, through a circular dependency"):format(name), 2)
        end
        queue[#queue + 1] = thread
        skynet.wait(thread)
        return loaded[name] == nil and error(("require %s failed"):format(name), 2) or loaded[name]
    end

    local outer = initialisers[thread]
    loading[name], initialisers[thread] = { thread }, {}
    local _ <close> = setmetatable({}, {
        __close = function()
            for index = 2, #loading[name] do
                skynet.wakeup(loading[name][index])
            end
            loading[name], initialisers[thread] = nil, outer
        end,
    })
    load_module(name)
    return loaded[name]
end

---@param path? string
---@param ... any A mode, and an environment.
---@return function?, string?
function loader.loadfile(path, ...)
    if path == nil or select("#", ...) > 0 then
        return read_and_compile(path, ...)
    end
    return cache.load(path)
end

---@param path? string
---@return any ...
function loader.dofile(path)
    local chunk, mistake = (path and cache.load or read_and_compile)(path)
    return (chunk or error(mistake, 0))()
end

---Runs `initialise` once the service can wait: before its `start`, or now if that is past.
---@param initialise function
function loader.init(initialise)
    assert(type(initialise) == "function", "skynet.init takes a function")
    local list = initialisers[running()] or initialisers[main_thread]
    if list then
        list[#list + 1] = initialise
    else
        initialise()
    end
end

---@return string? name A module whose top level is waiting.
function loader.unfinished()
    return (next(loading))
end

function loader.init_all()
    if initialisers[main_thread] then
        run_initialisers(main_thread)
        initialisers[main_thread] = nil
    end
end

return loader
