-- Random sproto schemas, and values of their types.

local random = math.random

local function whole()
    return ({ random(0, 9), random(0x7ffd, 0x8001), random(0) >> random(0, 63), -random(1 << 33) })[random(4)]
end

local function text()
    local bytes = {}
    for at = 1, random(0, 1 << random(6)) do
        bytes[at] = string.char(random(9) == 1 and 0 or random(255))
    end
    return table.concat(bytes)
end

local PLAIN = {
    { "integer", whole },
    { "string", text },
    { "binary", text },
    { "boolean", function() return random(2) == 1 end },
    { "double", function() return (random() - 0.5) * 10 ^ random(-9, 9) end },
    { "integer(2)", function() return random(-1 << 32, 1 << 32) // (1 << random(32)) / 100 end },
}

-- Each type is a name and a function that makes a value. `most` bounds the entries of keyed arrays.
local function new_field(name, types, lines, most)
    local item, shape = types[random(#types)], random(6)
    local function filled(key_of)
        return function()
            local made = {}
            for position = 1, random(0, key_of and most or 3) do
                local value = item[2]()
                made[key_of and key_of(value) or position] = value
            end
            return made
        end
    end
    if shape == 1 then
        lines[#lines + 1] = (".%s_entry { key 1 : string value 4 : %s }"):format(name, item[1])
        return "*" .. name .. "_entry()", filled(text)
    elseif shape == 2 and item.is_record then
        return "*" .. item[1] .. "(id)", filled(function(value) return value.id end)
    elseif shape <= 3 then
        return "*" .. item[1], filled()
    end
    return item[1], item[2]
end

-- Gives the text, and a function that makes a value of its type T3.
return function(most)
    local types, lines = { table.unpack(PLAIN) }, {}
    for number = 1, 3 do
        local makers, tag = {}, random(0, 1)
        lines[#lines + 1] = (".T%d { # a comment\n id %d : integer"):format(number, tag)
        for field = 1, random(0, 6) do
            local name = "f" .. field
            local declared, make = new_field(name, types, lines, most)
            tag, makers[field] = tag + ({ 1, 1, 2, 300 })[random(4)], make
            lines[#lines + 1] = ("%s %d : %s"):format(name, tag, declared)
        end
        local parts = { "", "request T1", "response nil", "request { a 0 : T1 } response T1", "response {}" }
        lines[#lines + 1] = ("}\np%d %d { %s }"):format(number, random(9) * 4 + number, parts[random(#parts)])
        local function make()
            local made = { id = whole() }
            for field, make_field in ipairs(makers) do
                if random(4) > 1 then
                    made["f" .. field] = make_field()
                end
            end
            return made
        end
        types[#types + 1] = { "T" .. number, make, is_record = true }
        types[#types + 1] = types[#types]
    end
    return table.concat(lines, "\n"), types[#types][2]
end
