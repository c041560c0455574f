-- A realm's objects as a graph that can be compared with another's. The nodes are tables, functions
-- and variables. A table's edges are its fields, a function's are the variables that it captures,
-- and a variable's one edge is its value.

local declared = require("declared")
local internals = require("internals")
local outline = require("outline")

---A captured local, reached through one of the functions that share it.
---@class Variable
---@field id lightuserdata
---@field closure function
---@field index integer

---@class Graph
---@field variables table<lightuserdata, Variable>
---@field is_variable table<table, true>
---@field top_level table<string, Variable|false> By name; false if there are several.
---@field singletons table<integer, function|false> By identity; false if there are several.
local Graph = {}
Graph.__index = Graph

---@param value any
---@return boolean
function Graph.is_closure(value)
    return internals.prototype(value) ~= nil
end

---What two functions share if they are versions of the same code.
---@param closure function
---@return integer|string
function Graph.identity(closure)
    local node = outline.of_function(closure)
    if node then
        return node.identity
    end
    local info = debug.getinfo(closure, "S")
    return info.source .. ":" .. info.linedefined
end

---@param variable Variable
---@return any
function Graph.read(variable)
    return (select(2, debug.getupvalue(variable.closure, variable.index)))
end

---@param found table Holds false under a key that has had several values.
---@param key string|integer
---@param value Variable|function
local function note_unique(found, key, value)
    found[key] = (found[key] == nil or rawequal(found[key], value)) and value
end

---@param functions function[] Those of the realm's functions that matter.
---@param from_top_level table<any, string> Those that a top level made.
---@return Graph
function Graph.new(functions, from_top_level)
    local graph = setmetatable({ variables = {}, is_variable = {}, top_level = {}, singletons = {} }, Graph)
    for _, closure in ipairs(functions) do
        local node = outline.of_function(closure)
        if node then
            local latest = internals.latest(closure)
            for index in pairs(node.top_level) do
                note_unique(graph.top_level, node.variables[index], graph:variable(latest, index))
            end
            if from_top_level[closure] then
                note_unique(graph.singletons, node.identity, closure)
            end
        end
    end
    return graph
end

---@param closure function
---@param index integer
---@return Variable
function Graph:variable(closure, index)
    local id = debug.upvalueid(closure, index)
    local variable = self.variables[id]
    if not variable then
        variable = { id = id, closure = closure, index = index }
        self.variables[id], self.is_variable[variable] = variable, true
    end
    return variable
end

---@param closure function
---@return table<string, Variable>
function Graph:captures(closure)
    closure = internals.latest(closure)
    local node, captures = outline.of_function(closure), {}
    for index = 1, select(2, internals.prototype(closure)) do
        captures[node and node.variables[index] or debug.getupvalue(closure, index)] = self:variable(closure, index)
    end
    return captures
end

---What `declared` knows a table or a variable by.
---@param node table
---@return table|lightuserdata
function Graph:holder(node)
    return self.is_variable[node] and node.id or node
end

---A node's edges, to be read with `next` and `rawget`. A table's metatable is not among them.
---@param node table|function
---@return table
function Graph:edges(node)
    if type(node) == "function" then
        return self:captures(node)
    end
    return self.is_variable[node] and { [declared.WHOLE] = Graph.read(node) } or node
end

return Graph
