//! Hotwick's Lua build, handles and bindings.
