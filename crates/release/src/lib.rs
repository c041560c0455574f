//! Signed releases: manifests, stores and the updater.
