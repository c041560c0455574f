-- Decides which function in a new version of a file is which in the old one, and names the
-- variables that each captures. Both go by the source text, so that they hold for functions that the
-- game made long after loading and stored where only it knows.

local internals = require("internals")

---One function's code.
---@class Outline
---@field prototype lightuserdata
---@field first_line integer
---@field last_line integer
---@field upvalues { name: string, inherited?: integer, namesakes?: integer }[]
---@field children Outline[]
---@field module string
---@field file File Keeps `prototype` alive.
---@field identity table The same for every version of the function.
---@field variables string[] A name for each upvalue, which is the same in every version.
---@field top_level table<integer, true> The upvalues that are locals of the module's top level.
---@field is_closed boolean Whether all of them are.
---@field lines string[] The file's.
---@field on_line integer Its place among the functions that begin on its line.
---@field label string The function's name, or for an unnamed one the code before it on its line.
---@field named boolean
---@field body string

local outline = {
    ---@type table<lightuserdata, Outline>
    by_prototype = {},
}

---@param text string
---@return string
local function squeezed(text)
    return (string.gsub(text, "%s+", ""))
end

---@param node Outline
local function describe(node)
    local lines = node.lines
    local line, from, last = lines[node.first_line] or "", 1, 0
    for _ = 1, node.on_line do
        from = last + 1
        last = select(2, string.find(line, "%f[%w_]function%f[^%w_]", from)) or #line
    end
    local before, after = string.sub(line, from, last - #"function"), string.sub(line, last + 1)
    local name = string.match(after, "^%s+([%w_.:]+)") or string.match(before, "([%w_.]+)%s*=%s*$")
    node.named = name ~= nil
    node.label = name and string.gsub(name, ":", ".") or squeezed(before)
    local rest = table.concat(lines, "", node.first_line + 1, math.min(node.last_line, #lines))
    node.body = squeezed((string.match(after, "%(.*") or "") .. rest)
end

---Numbers same-named locals among the captured ones only, so that a new loop variable shifts none.
---@param parent Outline
---@param depth integer
local function name_variables(parent, depth)
    local captured = {}
    for _, child in ipairs(parent.children) do
        for _, upvalue in ipairs(child.upvalues) do
            if upvalue.namesakes then
                captured[upvalue.name] = captured[upvalue.name] or {}
                captured[upvalue.name][upvalue.namesakes] = true
            end
        end
    end
    for _, child in ipairs(parent.children) do
        child.variables, child.top_level, child.is_closed = {}, {}, true
        for index, upvalue in ipairs(child.upvalues) do
            local ordinal = 0
            for namesakes in pairs(upvalue.namesakes and captured[upvalue.name] or {}) do
                ordinal = ordinal + (namesakes <= upvalue.namesakes and 1 or 0)
            end
            child.variables[index] = parent.variables[upvalue.inherited]
                or string.format("%s %d %s %d", parent.module, depth, upvalue.name, ordinal)
            child.top_level[index] = depth == 0 or parent.top_level[upvalue.inherited]
            child.is_closed = child.is_closed and child.top_level[index] == true
        end
    end
end

---@type table<File, Outline>
local roots = {}

---@param module string
---@param file File
---@return Outline
function outline.of(module, file)
    if roots[file] then
        return roots[file]
    end
    local root, lines, seen = internals.outline(file.chunk), {}, {}
    for line in string.gmatch(string.gsub(file.source, "\r\n?", "\n") .. "\n", "([^\n]*)\n") do
        table.insert(lines, line)
    end
    ---@param node Outline
    ---@param depth integer
    local function visit(node, depth)
        node.module, node.file, node.identity, node.lines = module, file, {}, lines
        name_variables(node, depth)
        for _, child in ipairs(node.children) do
            outline.by_prototype[child.prototype] = child
            seen[child.first_line] = (seen[child.first_line] or 0) + 1
            child.on_line = seen[child.first_line]
            visit(child, depth + 1)
        end
    end
    root.variables, root.top_level = { module .. " _ENV" }, {}
    visit(root, 0)
    roots[file] = root
    return root
end

---Ways for two functions to be the same, surest first. Each gives what they must have in common.
---@type (fun(node: Outline): string?)[]
local LIKENESSES = {
    function(node)
        return node.label .. "\0" .. node.body
    end,
    function(node)
        return node.named and node.label or nil
    end,
    function(node) -- Renamed or moved.
        return node.body
    end,
    function(node)
        return node.label
    end,
    function(node) -- Unnamed, in the same call but for its numbers.
        return not node.named and string.gsub(node.label, "[%d.]+", "") or nil
    end,
}

---@param nodes Outline[]
---@param likeness fun(node: Outline): string?
---@param matched table<Outline, true>
---@return table<string, Outline[]>
local function group(nodes, likeness, matched)
    local groups = {}
    for _, node in ipairs(nodes) do
        local key = not matched[node] and likeness(node)
        if key then
            groups[key] = groups[key] or {}
            table.insert(groups[key], node)
        end
    end
    return groups
end

---Gives each function under `new` the identity of its old self. Where that is in doubt, it is new.
---@param old Outline
---@param new Outline
function outline.match(old, new)
    new.identity = old.identity
    local matched = {}
    for _, parent in ipairs({ old, new }) do
        for _, child in ipairs(parent.children) do
            describe(child)
        end
    end
    for rank, likeness in ipairs(LIKENESSES) do
        local olds = group(old.children, likeness, matched)
        for key, news in pairs(group(new.children, likeness, matched)) do
            local count = #(olds[key] or {})
            for index = 1, (rank == 1 or count == #news) and math.min(count, #news) or 0 do
                matched[olds[key][index]], matched[news[index]] = true, true
                outline.match(olds[key][index], news[index])
            end
        end
    end
end

---The code that a call of `closure` runs, if it comes from a module.
---@param closure function
---@return Outline?
function outline.of_function(closure)
    return outline.by_prototype[internals.prototype(closure)]
end

---@param node Outline
local function forget(node)
    for _, child in ipairs(node.children) do
        outline.by_prototype[child.prototype] = nil
        forget(child)
    end
end

---Lets go of the versions that are not current and that no function comes from any more.
---@param current table<string, File>
---@param functions function[]
function outline.keep_only(current, functions)
    local used = {}
    for _, closure in ipairs(functions) do
        local node = outline.by_prototype[select(3, internals.prototype(closure))]
        if node then
            used[node.file] = true
        end
    end
    for file, root in pairs(roots) do
        if not used[file] and current[root.module] ~= file then
            roots[file] = nil
            forget(root)
        end
    end
end

return outline
