-- A `require` whose modules may wait, and which runs what they give `skynet.init` before it returns.

local loader = {}

local loaded, plain_require, running = package.loaded, require, coroutine.running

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
        return (plain_require(name))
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

function loader.init_all()
    if initialisers[main_thread] then
        run_initialisers(main_thread)
        initialisers[main_thread] = nil
    end
end

return loader
