-- Makes every function whose code changed run its new version, wherever it is stored.

local internals = require("internals")
local outline = require("outline")

local forwarding = {}

local LACKS = "%s:%d: functions already made here keep their old code, as they did not capture '%s'"
local DOUBT = "%s:%d: this counts as a new function, as it is unclear which old one it was; "
    .. "stored references to that one keep its old code"

---A version of `closure` with the code of `node`, or the variable that keeps it from having one.
---@param merge Merge
---@param closure function
---@param node Outline
---@param rehearsed? function
---@return function?, string?
local function rebuild(merge, closure, node, rehearsed)
    local own = merge.graph:captures(closure)
    local fresh = rehearsed and merge.after.graph:captures(rehearsed) or {}
    local newer = internals.instantiate(node.prototype)
    for index, name in ipairs(node.variables) do
        local variable = own[name] or fresh[name] or merge.after.graph.top_level[name] or merge.graph.top_level[name]
        if not variable then
            return nil, node.upvalues[index].name
        end
        merge:capture(newer, index, variable)
    end
    return newer
end

---The functions whose code is gone, and that a new function has taken the name of.
---@param merge Merge
---@param versions Versions
---@return table<function, function>
local function successors(merge, versions)
    local found = {}
    for closure, successor in pairs(merge.replaced) do
        local node = outline.of_function(closure)
        if node and versions.removed[node.identity] and node.landmark and node.landmark.is_named then
            found[internals.latest(closure)] = successor
        end
    end
    return found
end

---Works out each function's newer version, without switching to it yet.
---@param merge Merge One that has been applied.
---@param functions function[] The running game's.
---@param versions Versions
---@return table<function, function> newer
---@return table<string, true> notes
function forwarding.plan(merge, functions, versions)
    local rehearsed, newer, notes = {}, {}, {}
    ---@type table<function, function|false>
    local rebuilt = successors(merge, versions)
    for _, new in ipairs(merge.after.functions) do
        if merge.live_of[new] then
            rehearsed[internals.latest(merge.live_of[new])] = new
        end
    end
    for _, closure in ipairs(functions) do
        local latest, node = internals.latest(closure), outline.of_function(closure)
        local target = node and versions.newest[node.identity]
        if target and target ~= node and rebuilt[latest] == nil then
            local built, lacking = rebuild(merge, latest, target, rehearsed[latest])
            rebuilt[latest] = built or false
            if lacking then
                notes[string.format(LACKS, target.file.path, target.first_line, lacking)] = true
            end
        end
        local rival = node and not rebuilt[latest] and versions.doubtful[node.identity]
        if rival then
            notes[string.format(DOUBT, rival.file.path, rival.first_line)] = true
        end
        newer[closure] = rebuilt[latest] or nil
    end
    return newer, notes
end

---@param newer table<function, function>
---@return fun() undo
function forwarding.switch(newer)
    local previous = {}
    for closure, version in pairs(newer) do
        previous[closure] = internals.latest(closure)
        internals.forward(closure, version)
    end
    return function()
        for closure, version in pairs(previous) do
            internals.forward(closure, not rawequal(version, closure) and version or nil)
        end
    end
end

return forwarding
