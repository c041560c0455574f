-- The members of `skynet` that most services never use, and so need not hold. They are added when a
-- service first looks for something that is not there.

local core = require("skynet.core")
local inspection = require("hotwick.inspection")

---@param name string
---@return fun(handler: function): function?
local function hook_setter(name)
    return function(handler)
        local hooks = core.hooks()
        local before = hooks[name]
        hooks[name] = handler
        return before
    end
end

---@class skynet.Seldom
local seldom = {
    cache = require("skynet.codecache"),
    dispatch_unknown_request = hook_setter("unknown_request"),
    dispatch_unknown_response = hook_setter("unknown_response"),
    info_func = require("skynet.debug").info_func,
    killthread = inspection.killthread,
    pcall = pcall,
    request = require("hotwick.request").new,
    task = inspection.task,
    term = core.term,
    trace = inspection.trace,
    trace_timeout = inspection.trace_timeout,
    tracecall = inspection.tracecall,
    tracelog = core.trace,
    traceproto = inspection.traceproto,
    uniqtask = inspection.uniqtask,
}

---@return boolean
function seldom.endless()
    return core.stat("endless") == 1
end

---@return string?
function seldom.tracetag()
    return core.tracetag()
end

return seldom
