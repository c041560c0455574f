-- `cargo xtask bench player` replaces this file for each measurement.
return { count = 100000, mode = "bulk" }
