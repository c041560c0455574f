-- Runs a script inside a service, for the console's `inject`.

---Gathers by name the tables that a function can reach through what it captures.
---@param closure any
---@param tables table<string, table>
---@param seen table<function, true>
---@return table<string, table> tables
local function gather(closure, tables, seen)
    if type(closure) == "function" and not seen[closure] then
        seen[closure] = true
        for index = 1, debug.getinfo(closure, "u").nups do
            local name, value = debug.getupvalue(closure, index)
            if type(value) == "table" then
                tables[name] = value
            end
            gather(value, tables, seen)
        end
    end
    return tables
end

---The script sees `_P.protocol.name`, each table that a protocol's handler reaches, and `_U.name`, the
---same for the functions given here.
---@param skynet skynet
---@param source string
---@param file? string
---@param arguments table Packed.
---@param ... function
---@return boolean ok
---@return string[] printed With the error, if any.
return function(skynet, source, file, arguments, ...)
    local printed, environment = {}, { _P = {}, _U = { proto = skynet._proto, skynet = skynet } }
    for _, closure in ipairs({ ... }) do
        gather(closure, environment._U, {})
    end
    for _, protocol in pairs(skynet._proto) do
        environment._P[protocol.name] = protocol.dispatch and gather(protocol.dispatch, {}, {})
    end
    function environment.print(...)
        local words = table.pack(...)
        for index = 1, words.n do
            words[index] = tostring(words[index])
        end
        table.insert(printed, table.concat(words, "\t"))
    end
    setmetatable(environment, { __index = _G })
    local script, failure = load(source, file and "@" .. file or "=(load)", "bt", environment)
    local ok = false
    if script then
        ok, failure = pcall(script, table.unpack(arguments, 1, arguments.n))
    end
    printed[#printed + 1] = not ok and tostring(failure) or nil
    return ok, printed
end
