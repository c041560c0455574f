//! What is cancelled with what.
//!
//! Each task has a token of its own, linked under the tokens that own it. Links are weak. When a
//! token goes, because its task has ended and nothing can cancel it any more, those under it pass
//! to its owners. So a task that starts its own successor for ever builds no chain.

use super::Tasks;
use hotwick_bind::{Lua, Shared};
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};

#[derive(Clone, Default)]
pub struct Token(Rc<Link>);

#[derive(Default)]
struct Link {
    task: Option<u64>,
    cancelled: Cell<bool>,
    owners: Links,
    owned: Links,
}

type Links = RefCell<BTreeMap<*const Link, Weak<Link>>>;

impl Token {
    pub fn is_cancelled(&self) -> bool {
        self.0.cancelled.get()
    }

    /// Stops the token's tasks, youngest first, so that children clean up before their parents.
    pub fn cancel(&self, tasks: &Shared<Tasks>, lua: &Lua) {
        let (mut numbers, mut unvisited) = (Vec::new(), vec![self.0.clone()]);
        while let Some(link) = unvisited.pop() {
            if !link.cancelled.replace(true) {
                numbers.extend(link.task);
                unvisited.extend(link.owned.borrow().values().filter_map(Weak::upgrade));
            }
        }
        numbers.sort_unstable();
        for number in numbers.iter().rev() {
            let task = tasks.borrow().unfinished.get(number).cloned();
            task.inspect(|task| task.stop(tasks, lua));
        }
    }

    pub(super) fn of_task(number: u64, owners: &[Token]) -> Token {
        let link = Rc::new(Link {
            task: Some(number),
            cancelled: Cell::new(false),
            owners: Links::default(),
            owned: Links::default(),
        });
        owners.iter().for_each(|owner| join(&owner.0, &link));
        Token(link)
    }

    pub(super) fn owners(&self) -> Vec<Token> {
        living(&self.0.owners).into_iter().map(Token).collect()
    }
}

impl PartialEq for Token {
    fn eq(&self, other: &Token) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

hotwick_bind::object!(Token);

impl Drop for Link {
    fn drop(&mut self) {
        let (this, owners) = (&raw const *self, living(&self.owners));
        for owner in &owners {
            owner.owned.borrow_mut().remove(&this);
        }
        for owned in living(&self.owned) {
            owned.owners.borrow_mut().remove(&this);
            owners.iter().for_each(|owner| join(owner, &owned));
        }
    }
}

fn join(owner: &Rc<Link>, owned: &Rc<Link>) {
    for (links, to) in [(&owner.owned, owned), (&owned.owners, owner)] {
        links.borrow_mut().insert(Rc::as_ptr(to), Rc::downgrade(to));
    }
}

fn living(links: &Links) -> Vec<Rc<Link>> {
    links.borrow().values().filter_map(Weak::upgrade).collect()
}
