-- Reloads a whole node. The changed files are compiled, every service that runs one tries the new
-- code without taking it, and only if all of that works is each told to take it.

local core = require("skynet.core")
local native = require("hotwick.native.reload")
local skynet = require("skynet")

---@class hotwick.Reloaded
---@field ok boolean
---@field files string[] Those that changed.
---@field services integer How many took new code.
---@field notes string[] Where the new code could not reach everything.
---@field errors string[]

local reload = {}

local TIMEOUT_SECONDS = math.tointeger(tonumber(skynet.getenv("reload_timeout"))) or 10
-- Half of the workers are left to the game.
local AT_ONCE = math.max(1, (tonumber(skynet.getenv("thread")) or 1) // 2)
local MOST_ERRORS = 10

---@param address integer
---@param is_trial boolean
---@param deadline integer
---@return boolean ok
---@return any result Its files, or its error.
---@return string[]? notes
local function ask(address, is_trial, deadline)
    local requests = skynet.request({ address, "debug", "RELOAD", is_trial })
    for _, answer in requests:select(math.max(1, deadline - skynet.now())) do
        if not answer then
            return not core.is_alive(address), core.is_alive(address) and "it cannot take debug messages" or {}, {}
        elseif answer[1] ~= nil then
            return answer[1], answer[2], answer[3]
        elseif skynet.now() >= deadline then
            return false, ("the top level of %s is still waiting"):format(answer[2])
        end
    end
    if not requests.timeout then
        skynet.sleep(5)
        return ask(address, is_trial, deadline)
    end
    local was_stopped = false
    while native.interrupt(address) do
        was_stopped = true
        skynet.sleep(1)
    end
    local cause = was_stopped and "loading the new code took over" or "it has not answered in"
    return false, ("%s %d seconds; end what holds it up, or raise reload_timeout"):format(cause, TIMEOUT_SECONDS)
end

---@param list string[]
---@param texts string[]
local function add_new(list, texts)
    local known = {}
    for _, text in ipairs(list) do
        known[text] = true
    end
    for _, text in ipairs(texts) do
        list[#list + 1] = not known[text] and text or nil
    end
end

---@param report hotwick.Reloaded
---@param is_trial boolean
local function ask_all(report, is_trial)
    local addresses, names, taken, askers = native.behind(is_trial), core.services(), 0, AT_ONCE
    local function ask_next()
        while addresses[taken + 1] and not (is_trial and report.errors[1]) do
            taken = taken + 1
            local address = addresses[taken]
            local ok, result, notes = ask(address, is_trial, skynet.now() + TIMEOUT_SECONDS * 100)
            if not ok and #report.errors < (is_trial and 1 or MOST_ERRORS) then
                table.insert(report.errors, ("%s (in %s %s)"):format(result, skynet.address(address), names[address]))
            elseif ok and not is_trial and result[1] then
                report.services = report.services + 1
                add_new(report.files, result)
                add_new(report.notes, notes or {})
            end
        end
        askers = askers - 1
        skynet.wakeup(addresses)
    end
    for _ = 1, askers do
        skynet.fork(ask_next)
    end
    while askers > 0 do
        skynet.wait(addresses)
    end
end

---@return hotwick.Reloaded
function reload.run()
    while not native.lead(true) do
        skynet.sleep(5)
    end
    local _ <close> = setmetatable({}, {
        __close = function()
            native.lead(false)
        end,
    })
    local files, unreadable, mistakes = native.propose()
    local report = { files = files, services = 0, notes = {}, errors = mistakes }
    for index, path in ipairs(unreadable) do
        report.notes[index] = path .. ": it cannot be read, and its last version stays in use"
    end
    if not mistakes[1] then
        ask_all(report, true)
    end
    if not report.errors[1] then
        native.accept()
        ask_all(report, false)
        report.is_partial = report.errors[1] ~= nil
    end
    report.ok = not report.errors[1]
    return report
end

---@param report hotwick.Reloaded|{ is_partial?: boolean }
---@return string
function reload.describe(report)
    local plural = report.services == 1 and "" or "s"
    local done = ("Reloaded %s in %d service%s"):format(table.concat(report.files, ", "), report.services, plural)
    local lines = {
        report.is_partial and done .. ", but these run the old code until a reload works there:"
            or not report.ok and "Nothing was reloaded, and the old code still runs:"
            or report.files[1] and done
            or "No file has changed",
    }
    add_new(lines, report.errors)
    add_new(lines, report.notes)
    return table.concat(lines, "\n  ")
end

return reload
