//! Old bytes and new bytes to a patch.
