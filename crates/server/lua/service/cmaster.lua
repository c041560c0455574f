-- In skynet this joins harbors. A project's own bootstrap may launch it, and one node needs nothing of it.

require("skynet").start(function() end)
