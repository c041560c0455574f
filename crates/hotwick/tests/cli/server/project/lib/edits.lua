-- Writes services and modules, edits them, and reloads.

local check, server, skynet = require("check"), require("hotwick.server"), require("skynet.manager")

local edits = {}

local SERVICE = [[
local skynet = require "skynet.manager"
local commands = {}
%s
skynet.start(function()
    skynet.dispatch("lua", function(_, _, name, ...) skynet.retpack(commands[name](...)) end)
end)
]]

-- Launches a service whose top level has this text from its third line. Gives a function that calls it.
function edits.service(name, text, ...)
    check.write(name .. ".lua", SERVICE:format(text))
    return edits.launch(name, ...)
end

function edits.launch(...)
    local address = skynet.newservice(...)
    return function(...)
        return skynet.call(address, "lua", ...)
    end, address
end

function edits.replace(name, old, new)
    local file <close> = assert(io.open(name .. ".lua"))
    local text = file:read("a")
    local first, last = assert(text:find(old, 1, true))
    check.write(name .. ".lua", text:sub(1, first - 1) .. new .. text:sub(last + 1))
end

-- Must work, with no notes unless they are given.
function edits.reload(notes)
    local report = server.reload()
    check.equal({ report.errors, report.notes }, { {}, notes or {} })
    return report
end

-- Makes an edit that must be refused for this cause, and takes it back.
function edits.refused(name, old, new, cause)
    local file <close> = assert(io.open(name .. ".lua"))
    local text = file:read("a")
    edits.replace(name, old, new)
    local report = server.reload()
    check.write(name .. ".lua", text)
    check.equal(report.services, 0)
    check.fails(cause, assert, report.ok, report.errors[1])
end

return edits
