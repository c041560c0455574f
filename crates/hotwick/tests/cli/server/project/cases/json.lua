local check, cjson, damage, safe = require("check"), require("cjson"), require("damage"), require("cjson.safe")

local null = cjson.null

check.case("values are written as lua-cjson writes them", function()
    check.equal(cjson.encode({ 1, true, "a", {}, { k = null }, nil, false }), '[1,true,"a",{},{"k":null},null,false]')
    check.equal(cjson.encode('"/\\\0\b\n\127é'), [["\"\/\\\u0000\b\n\u007fé"]])
    check.equal(cjson.encode({ math.mininteger, 2.0, 1 / 3, 1e20 }), "[-9223372036854775808,2,0.33333333333333,1e+20]")
    check.equal(cjson.encode({ { [0] = 1 }, { [1.5] = 1 } }), '[{"0":1},{"1.5":1}]')
    check.equal(cjson.encode(setmetatable({}, { __len = function() return 2 end, __index = { 5, 6 } })), "[5,6]")
    check.fails("Cannot serialise function: type not supported", cjson.encode, { print })
    check.fails("table key must be a number or string", cjson.encode, { [true] = 1 })
end)

check.case("floats are written as C's %g writes them", function()
    local own = cjson.new()
    math.randomseed(1)
    for _ = 1, 3000 do
        local digits = own.encode_number_precision(math.random(16))
        local number = (math.random(0) >> math.random(1, 63)) * 10.0 ^ math.random(-25, 5) * math.random(-1, 1)
        check.equal(own.encode(number), ("%." .. digits .. "g"):format(number))
    end
end)

check.case("text is read, with integers kept", function()
    check.equal(cjson.decode(' { "a" : [1, 1.0, -2e2, null], "b": {"k": 1, "k": 2} }\n\0'),
        { a = { 1, 1.0, -200.0, null }, b = { k = 2 } })
    check.equal(cjson.decode("[9223372036854775807, 9223372036854775808]"), { math.maxinteger, 2.0 ^ 63 })
    check.equal(cjson.decode([["\u00e9\uD83D\ude00\u0000\/\t"]]), "é😀\0/\t")
    check.equal(cjson.decode("[+1, -0x10, 010, 1., -Infinity]"), { 1, -16, 10, 1.0, -math.huge })
    for text, cause in pairs({
        [""] = "Expected value but found T_END at character 1",
        ["[1,]"] = "Expected value but found T_ARR_END at character 4",
        ['{"a" 1}'] = "Expected colon but found",
        ["{a:1}"] = "Expected object key string but found invalid token at character 2",
        ["[1] [2]"] = "Expected the end but found T_ARR_BEGIN at character 5",
        ['"ab'] = "unexpected end of string",
        ['"\\x"'] = "invalid escape code",
        ['"\\ud83d"'] = "invalid unicode escape code",
        ["-"] = "invalid number",
    }) do
        check.fails(cause, cjson.decode, text)
        check.equal(safe.decode(text), nil)
        assert(select(2, safe.decode(text)):find(cause, 1, true))
    end
end)

check.case("each module table has its own settings", function()
    local own = cjson.new()
    check.fails("excessively sparse array", own.encode, { [11] = 1 })
    check.equal({ own.encode_sparse_array(true) }, { true, 2, 10 })
    check.equal(own.encode({ [11] = 1 }), '{"11":1}')
    check.fails("must not be NaN or Infinity", own.encode, 0 / 0)
    check.equal({ own.encode_invalid_numbers("null"), own.encode(1 / 0) }, { "null", "null" })
    check.equal({ own.encode_invalid_numbers("on"), own.encode({ -1 / 0, 0 / 0 }) }, { true, "[-Infinity,NaN]" })
    check.equal({ own.encode_empty_table_as_array(true), own.encode({}), cjson.encode({}) }, { true, "[]", "{}" })
    check.equal({ own.decode_invalid_numbers(false), own.encode_keep_buffer() }, { false, true })
    for _, text in ipairs({ "+1", "01", "0x1", "1.", "1e", "NaN" }) do
        check.fails("Expected value", own.decode, text)
    end
    check.fails("between 1 and", own.encode_max_depth, 0)
    check.equal(safe.new().encode(print), nil)
end)

check.case("nesting and size have limits", function()
    local own, loop = cjson.new(), {}
    loop[1] = loop
    local deepest = ("["):rep(1000) .. "1" .. ("]"):rep(1000)
    check.equal(own.encode(own.decode(deepest)), deepest)
    check.fails("excessive nesting (1001)", own.encode, loop)
    check.fails("too many nested data structures (1001)", own.decode, "[" .. deepest .. "]")
    own.encode_max_depth(1 << 30)
    own.decode_max_depth(1 << 30)
    check.fails("excessive nesting (5001)", own.encode, loop)
    check.fails("too many nested data structures (5001)", own.decode, ('{"a":'):rep(100000))
    local large = ("x"):rep(1 << 10):rep((256 << 10) + 1)
    check.fails("256 MiB", own.encode, large)
    check.fails("256 MiB", own.decode, large)
end)

local function random_value(depth)
    local kind, size = math.random(depth < 3 and 7 or 5), math.random(0, 63)
    if kind <= 5 then
        return ({ null, size > 31, math.random(0) >> size, size + 0.25, utf8.char(size, size * 9, size << 14) })[kind]
    end
    local made = {}
    for position = 1, math.random(0, 100 >> 3 * depth) do
        made[kind == 6 and position or utf8.char(math.random(0, 200))] = random_value(depth + 1)
    end
    return made
end

check.case("random values come back whole, and damaged text does no harm", function()
    math.randomseed(1)
    for _ = 1, 200 do
        local value = random_value(0)
        local text = cjson.encode(value)
        check.equal(cjson.decode(text), value)
        local _, failure = safe.decode(damage(text))
        assert(not failure or failure:find("at character"), failure)
    end
end)

check.start()
