//! The attributes that declare a Hotwick binding.
