mod functions;
mod late;
mod lists;
mod migration;
mod mistakes;
mod properties;
mod scope;
mod values;

const COUNTER: &str = "
local M = { hits = 0, name = 'one' }
local STEP = 1
local count = 0
local history = {}
local function bump()
    count = count + STEP
    history[#history + 1] = count
    return count
end
function M.bump() M.hits = M.hits + 1 return bump() end
function M.history() return table.concat(history, ',') end
return M";

const BUS: &str = "local M, listeners = {}, {}
    function M.on(event, f)
        listeners[event] = listeners[event] or {}
        table.insert(listeners[event], f)
    end
    function M.emit(event) for _, f in ipairs(listeners[event] or {}) do f() end end
    return M";
