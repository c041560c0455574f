std = "lua54"
max_line_length = 120
-- Methods take `self` whether or not they use it.
self = false
exclude_files = { "target", "**/.hotwick" }

files["bench/sprites-love"] = { std = "luajit", globals = { "love" } }
