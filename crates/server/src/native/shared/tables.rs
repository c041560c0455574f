//! The frozen tables of `skynet.sharetable`, by name.

use crate::lua::{Frozen, Pushed, Stack, native};
use hotwick_bind::Result;
use parking_lot::RwLock;
use std::collections::BTreeMap;
use std::sync::Arc;

pub fn open(stack: Stack) -> Result<()> {
    stack.new_module(&[
        (c"names", native(names)),
        (c"publish", native(publish)),
        (c"query", native(query)),
        (c"update", native(update)),
    ]);
    Ok(())
}

static NEWEST: RwLock<BTreeMap<String, Arc<Frozen>>> = RwLock::new(BTreeMap::new());

fn newest(name: &str) -> Option<Arc<Frozen>> {
    NEWEST.read().get(name).cloned()
}

fn publish(stack: Stack) -> Result<()> {
    let frozen = Frozen::copy_of(stack, 2, stack.text(1)?)?;
    // It is freed after the lock is.
    let _older = NEWEST.write().insert(frozen.name.clone(), Arc::new(frozen));
    Ok(())
}

fn query(stack: Stack) -> Result<Pushed> {
    match newest(stack.text(1)?) {
        Some(frozen) => stack.push_frozen(&frozen),
        None => stack.push_nil(),
    }
    Ok(Pushed(1))
}

fn names(stack: Stack) -> Result<Pushed> {
    let names: Vec<String> = NEWEST.read().keys().cloned().collect();
    stack.new_table(names.len(), 0);
    for (position, name) in (1..).zip(names) {
        stack.push(name);
        stack.store_item(-2, position);
    }
    Ok(Pushed(1))
}

fn update(stack: Stack) -> Result<()> {
    let found = (1..=stack.top()).filter_map(|index| stack.text(index).map(newest).transpose());
    stack.replace_frozen(&found.collect::<Result<Vec<_>>>()?);
    Ok(())
}
