//! The Lua host: modules, tasks and reload.
