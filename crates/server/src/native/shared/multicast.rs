//! The channels of `skynet.multicast`. A publisher puts its message straight into each subscriber's
//! mailbox, with the channel as its session.

use crate::actor::{Address, Message, Refusal};
use crate::lua::{Stack, native};
use crate::node::node;
use crate::payload::Payload;
use hotwick_bind::{Result, bail};
use parking_lot::Mutex;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub fn open(stack: Stack) -> Result<()> {
    stack.new_module(&[
        (
            c"delete",
            native(|stack| {
                CHANNELS.lock().open.remove(&id(stack)?);
                Ok(())
            }),
        ),
        (c"new", native(new)),
        (c"publish", native(publish)),
        (c"subscribe", native(subscribe)),
    ]);
    Ok(())
}

/// `skynet.PTYPE_MULTICAST`
const KIND: u8 = 2;

/// Locked while a message is published, so that all subscribers get a channel's in one order.
type Subscribers = Arc<Mutex<BTreeSet<u32>>>;

struct Channels {
    open: BTreeMap<i32, Subscribers>,
    last: i32,
}

static CHANNELS: Mutex<Channels> = Mutex::new(Channels {
    open: BTreeMap::new(),
    last: 0,
});

fn id(stack: Stack) -> Result<i32> {
    Ok(stack.integer(1)?.try_into()?)
}

fn subscribers(stack: Stack) -> Result<Option<Subscribers>> {
    Ok(CHANNELS.lock().open.get(&id(stack)?).cloned())
}

/// Numbers wrap round, past those still in use.
fn new(_: Stack) -> Result<i32> {
    let Channels { open, last } = &mut *CHANNELS.lock();
    loop {
        *last = *last % i32::MAX + 1;
        if !open.contains_key(last) {
            open.insert(*last, Subscribers::default());
            return Ok(*last);
        }
    }
}

fn subscribe(stack: Stack) -> Result<()> {
    if let Some(subscribers) = subscribers(stack)? {
        let address = stack.service().address().0;
        match stack.is_true(2) {
            true => subscribers.lock().insert(address),
            false => subscribers.lock().remove(&address),
        };
    }
    Ok(())
}

fn publish(stack: Stack) -> Result<()> {
    let (payload, channel, source) = (stack.payload(2)?, id(stack)?, stack.service().address());
    let mut full = None;
    subscribers(stack)?
        .unwrap_or_default()
        .lock()
        .retain(|subscriber| {
            let message = Message::new(KIND, source, channel, Payload::copy_of(payload.bytes()));
            match node().send(Address(*subscriber), message) {
                Ok(()) => {}
                Err(Refusal::MailboxFull) => full = Some(Address(*subscriber)),
                Err(Refusal::NoSuchService) => return false,
            }
            true
        });
    match full {
        Some(address) => bail!(
            "the mailbox of {address} is full, so it has missed a message of channel {channel}"
        ),
        None => Ok(()),
    }
}
