-- Chooses the modules to rehearse: those whose top levels a change can reach, and all that those
-- need in order to run as they first did.

---@class Scope
---@field uses table<string, table<string, true>> Each of these is by module, or by global.
---@field users table<string, table<string, true>>
---@field writes table<string, table<string, true>>
---@field writers table<string, table<string, true>>
---@field parents table<string, table<string, true>>
---@field changed string[]
---@field modules table<string, true> Those chosen.
---@field is_whole boolean Whether every module is.
local Scope = {}
Scope.__index = Scope

local NONE = {}

---@param relation table<string, table<string, true>>
---@param from string
---@param to string
local function link(relation, from, to)
    relation[from] = relation[from] or {}
    relation[from][to] = true
end

---@param start string[] Gains the rest.
---@param ... table<string, table<string, true>>
---@return table<string, true>
local function reach(start, ...)
    local found, relations = {}, { ... }
    for _, name in ipairs(start) do
        found[name] = true
    end
    for _, name in ipairs(start) do
        for _, relation in ipairs(relations) do
            for other in pairs(relation[name] or NONE) do
                if not found[other] then
                    found[other], start[#start + 1] = true, other
                end
            end
        end
    end
    return found
end

---@param changed string[]
---@param loads table<string, Load> The running game's.
---@return Scope
function Scope.new(changed, loads)
    local scope = { uses = {}, users = {}, writes = {}, writers = {}, parents = {}, modules = {} }
    scope.changed, scope.is_whole = table.move(changed, 1, #changed, 1, {}), false
    for name, load in pairs(loads) do
        scope.changed[#scope.changed + 1] = load.is_unwatched and name or nil
    end
    setmetatable(scope, Scope):learn(loads)
    return scope
end

---@param name string
---@return boolean
function Scope:has(name)
    return self.is_whole or self.modules[name] == true
end

---Takes in what these top levels used.
---@param loads table<string, Load>
---@return boolean has_grown Whether a module that did not run with them should have.
function Scope:learn(loads)
    if self.is_whole then
        return false
    end
    for name, load in pairs(loads) do
        self.is_whole = self.is_whole or load.is_opaque == true
        if not self.uses[name] and next(self.modules) then
            table.insert(self.changed, name) -- The new code is the first to require it.
        end
        self.uses[name] = self.uses[name] or {}
        for _, others in ipairs({ load.reads, load.writes }) do
            for other in pairs(others) do
                link(self.uses, name, other)
                link(self.users, other, name)
            end
        end
        for other in pairs(load.writes) do
            link(self.writes, name, other)
            link(self.writers, other, name)
        end
        if load.parent then
            link(self.parents, name, load.parent)
        end
    end
    local names = table.move(self.changed, 1, #self.changed, 1, {})
    reach(names, self.users, self.writes)
    local chosen, has_grown = reach(names, self.uses, self.writers, self.parents), self.is_whole
    for name in pairs(chosen) do
        has_grown = has_grown or not self.modules[name] and self.uses[name] ~= nil and not loads[name]
    end
    self.modules = chosen
    return has_grown
end

return Scope
