//! What a channel's next release takes from the store's earlier ones.

use crate::error::Result;
use crate::format::{Object, Pointer, Record, Version};
use crate::store::Store;
use std::collections::HashSet;

/// The engine that new work on a channel needs. A rollback lowers the need only for its old files,
/// so this looks past rollbacks to the release that was last published or promoted.
pub fn inherited_engine(store: &Store, pointer: &Pointer) -> Result<Version> {
    let mut engine = pointer.latest().engine;
    for found in store.records(pointer.latest().record) {
        let (_, record) = found?;
        engine = engine.max(record.engine);
        if record.copy_of.is_none_or(|it| it.0 != pointer.channel) {
            break;
        }
    }
    Ok(engine)
}

/// The highest-numbered release that installs of a channel may have and its pointer does not know
/// of. A record does not name its channel, so this errs upwards.
pub fn forgotten(
    store: &Store,
    pointer: Option<&Pointer>,
    others: &[Pointer],
) -> Result<Option<Record>> {
    let mut known = HashSet::<Object>::new();
    for pointer in pointer.into_iter().flat_map(|it| others.iter().chain([it])) {
        for found in store.records(pointer.latest().record) {
            known.insert(found?.0);
        }
    }
    let least = pointer.map_or(0, |it| it.latest().number);
    let records = store.all_records()?.into_iter();
    let unknown = records.filter(|(object, it)| !known.contains(object) && it.number >= least);
    Ok((unknown.map(|(_, record)| record)).max_by_key(|it| (it.number, it.engine)))
}
