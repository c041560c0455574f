local check, skynet = require("check"), require("skynet")

local function hex(...)
    return (skynet.packstring(...):gsub(".", function(byte) return ("%02x"):format(byte:byte()) end))
end

check.case("each type has the bytes that skynet gives it", function()
    check.equal(hex(nil, false, true, 0, 255, 256, 65536, -1), "000109020aff120001220000010022ffffffff")
    check.equal(hex(1 << 31, 1.5), "32000000800000000042000000000000f83f")
    check.equal(hex("", "ab", { 7, a = {} }), "041461620e0a070c61060000")
    check.equal(hex(("x"):rep(32)):sub(1, 8), "15200078")
    check.equal(hex(("x"):rep(65536)):sub(1, 12), "250000010078")
    check.equal(hex({ (" "):rep(31):byte(1, -1) }):sub(1, 10), "fe0a1f0a20")
end)

local function random_value(depth)
    local kind = math.random(depth < 4 and 6 or 4)
    if kind <= 4 then
        local size = math.random(0, 63)
        return ({ size % 2 == 0, math.random(0) >> size, math.random() * size, ("z"):rep(size * size) })[kind]
    end
    local made = {}
    for _ = 1, math.random(0, 40 >> 2 * depth) + 1 do
        made[kind == 5 and #made + 1 or random_value(4)] = random_value(depth + 1)
    end
    return made
end

check.case("random values come back whole, and damaged bytes do no harm", function()
    math.randomseed(1)
    for _ = 1, 500 do
        local value = random_value(0)
        local bytes = skynet.packstring(value)
        check.equal(skynet.unpack(bytes), value)
        assert(#bytes == 1 or not pcall(skynet.unpack, bytes:sub(1, math.random(#bytes - 1))))
        local at = math.random(#bytes)
        pcall(skynet.unpack, bytes:sub(1, at - 1) .. string.char(math.random(0, 255)) .. bytes:sub(at + 1))
    end
end)

check.case("items are packed once, wherever their table keeps them", function()
    for _, value in ipairs({ { 1, nil, 3, nil, nil, 6, nil }, { [1] = 1, [2] = 2, [0] = 0, [-1] = -1, [9] = 9 } }) do
        check.equal(skynet.unpack(skynet.packstring(value)), value)
    end
    check.equal(hex({ [1] = 5, [2] = 6 }), "160a050a0600")
end)

check.case("__pairs is followed, and what cannot be sent is refused", function()
    local proxy = setmetatable({}, { __pairs = function() return next, { 1, b = 2 } end })
    check.equal(skynet.unpack(skynet.packstring({ proxy })), { { 1, b = 2 } })
    local loop = {}
    loop[1] = loop
    check.fails("contains itself", skynet.pack, loop)
    check.fails("a function cannot be sent", skynet.pack, { print })
    check.fails("Invalid serialize stream", skynet.unpack, ("\14"):rep(100000))
    check.fails("Invalid serialize stream", skynet.unpack, "\xfe\x22\xff\xff\xff\x7f")
end)

check.start()
