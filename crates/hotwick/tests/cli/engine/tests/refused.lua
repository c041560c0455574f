-- Checks that a mistake is an error that names a test's line and the cause.
return function(cause, mistake)
    local ok, message = pcall(mistake)
    assert(not ok, "it was allowed")
    assert(message:find("^tests/%a+%.lua:%d+: ") and message:find(cause, 1, true), message)
end
