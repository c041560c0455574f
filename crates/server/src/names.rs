//! Services' names. A local one starts with a dot. On one node, a global one differs only in that a
//! message sent before it is registered waits for it.

use crate::actor::{Address, Message};
use crate::clock::TICKS_PER_SECOND;
use crate::node::node;
use parking_lot::RwLock;
use std::collections::{HashMap, VecDeque};

#[derive(Default)]
pub struct Names(RwLock<Directory>);

#[derive(Default)]
struct Directory {
    addresses: HashMap<String, Address>,
    names: HashMap<Address, Vec<String>>,
    /// Oldest first, each with the tick at which it is given up.
    waiting: VecDeque<(u64, String, Message)>,
}

const WAIT_SECONDS: u64 = 30;
const MAX_WAITING: usize = 100_000;

impl Names {
    /// Also reads an address written as `:0000000a`.
    pub fn find(&self, name: &str) -> Option<Address> {
        match name.strip_prefix(':') {
            Some(digits) => u32::from_str_radix(digits, 16).ok().map(Address),
            None => self.0.read().addresses.get(name).copied(),
        }
    }

    /// Gives `false` if another service has the name.
    pub fn register(&self, name: &str, address: Address) -> bool {
        let directory = &mut *self.0.write();
        if let Some(owner) = directory.addresses.get(name) {
            return *owner == address;
        }
        directory.addresses.insert(name.to_owned(), address);
        directory
            .names
            .entry(address)
            .or_default()
            .push(name.to_owned());
        for (deadline, wanted, message) in std::mem::take(&mut directory.waiting) {
            match wanted == name {
                true => deliver(address, name, message),
                false => directory.waiting.push_back((deadline, wanted, message)),
            }
        }
        true
    }

    pub fn forget(&self, address: Address) {
        let directory = &mut *self.0.write();
        for name in directory.names.remove(&address).unwrap_or_default() {
            directory.addresses.remove(&name);
        }
    }

    /// Sends to a global name once a service has it. Gives `false` if too many messages are waiting.
    pub fn send_when_known(&self, name: &str, message: Message) -> bool {
        let directory = &mut *self.0.write();
        if let Some(address) = directory.addresses.get(name) {
            deliver(*address, name, message);
        } else if directory.waiting.len() < MAX_WAITING {
            let deadline = node().clock.ticks() + WAIT_SECONDS * TICKS_PER_SECOND;
            directory
                .waiting
                .push_back((deadline, name.to_owned(), message));
        } else {
            return false;
        }
        true
    }

    /// Fails what one service has sent to a name that nothing has yet.
    pub fn withdraw(&self, name: &str, source: Address) {
        self.0.write().waiting.retain(|(_, wanted, message)| {
            let request = message.header.request;
            let is_meant = wanted == name && request.source == source;
            if is_meant {
                node().fail(Address(0), request, "the service is down");
            }
            !is_meant
        });
    }

    pub fn expire(&self) {
        let now = node().clock.ticks();
        while let Some((_, name, message)) =
            { self.0.write().waiting.pop_front_if(|it| it.0 <= now) }
        {
            let cause = format!("no service took the name {name} within {WAIT_SECONDS} seconds");
            give_up(message.header.request, &cause);
        }
    }
}

fn deliver(address: Address, name: &str, message: Message) {
    let request = message.header.request;
    if node().send(address, message).is_err() {
        give_up(request, &format!("{name} cannot take it"));
    }
}

fn give_up(request: crate::actor::Request, cause: &str) {
    node().log(request.source, format_args!("A message is lost: {cause}"));
    node().fail(Address(0), request, cause);
}
