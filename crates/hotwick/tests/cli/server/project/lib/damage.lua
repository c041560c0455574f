-- Changes, drops or repeats a few of the bytes, at random.
return function(bytes)
    local at, kind = math.random(math.max(#bytes, 1)), math.random(3)
    local middle = ({ string.char(math.random(0, 255)), "", bytes:sub(math.random(at), at) })[kind]
    return bytes:sub(1, at - 1) .. middle .. bytes:sub(at + 1)
end
