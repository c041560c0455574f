//! A game folder to bundles: importers, checks and cache.
