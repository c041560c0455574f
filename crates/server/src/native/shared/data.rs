//! `skynet.sharedata`: named trees that services read through proxies, which follow updates.
//!
//! A proxy is a table that holds only its branch's number, under a key that data cannot have. All
//! of one tree's proxies in a service have one metatable, which holds their [`Reader`] and each of
//! them by its number. A reader takes a new version at its first read in a message, so what a
//! coroutine sees does not change until it waits.

use super::tree::{BranchId, Datum, ROOT, Tree};
use crate::lua::{Index, New, Object, Pushed, Stack, Value, native};
use hotwick_bind::{Error, Result, bail};
use parking_lot::RwLock;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::ffi::CStr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

pub fn open(stack: Stack) -> Result<()> {
    stack.new_module(&[
        (c"deepcopy", native(deep_copy)),
        (c"delete", native(delete)),
        (c"open", native(open_tree)),
        (c"publish", native(publish)),
        (c"refresh", native(refresh)),
    ]);
    Ok(())
}

/// A name, from its `new` to its `delete`.
struct Topic {
    name: String,
    newest: RwLock<Arc<Tree>>,
    is_deleted: AtomicBool,
}

struct Reader {
    topic: Arc<Topic>,
    /// Borrowed only briefly, because a finaliser that reads may replace it.
    tree: RefCell<Handle>,
    /// The service's count of messages when it last looked for a new version.
    looked_at: Cell<u64>,
}

/// The outer count is this service's alone, so that readers on several threads do not meet at one.
type Handle = Arc<Arc<Tree>>;

impl Object for Reader {
    const NAME: &CStr = c"sharedata.reader";
}

static TOPICS: RwLock<BTreeMap<String, Arc<Topic>>> = RwLock::new(BTreeMap::new());

/// A proxy's one key. Once its branch is gone, the value is `false`.
const BRANCH: bool = true;
/// Keys of the metatable.
const READER: i64 = 1;
const PROXIES: i64 = 2;
/// Where a metamethod keeps the metatable, above its proxy and its key.
const METATABLE: Index = 3;

fn topic(name: &str) -> Result<Arc<Topic>> {
    match TOPICS.read().get(name) {
        Some(topic) => Ok(topic.clone()),
        None => bail!("there is no shared data {name:?}; make it with sharedata.new"),
    }
}

fn publish(stack: Stack) -> Result<()> {
    let (name, may_exist) = (stack.text(1)?, stack.is_true(3));
    let tree =
        Tree::copy_of(stack, 2).map_err(|it| Error::new(format_args!("cannot share {name}: {it}")));
    let (tree, topics) = (Arc::new(tree?), &mut *TOPICS.write());
    match topics.get(name) {
        Some(topic) if may_exist => *topic.newest.write() = tree,
        Some(_) => bail!("the shared data {name:?} exists; change it with sharedata.update"),
        None => {
            let topic = Topic {
                name: name.to_owned(),
                newest: RwLock::new(tree),
                is_deleted: AtomicBool::new(false),
            };
            topics.insert(name.to_owned(), Arc::new(topic));
        }
    }
    Ok(())
}

fn delete(stack: Stack) -> Result<()> {
    let topic = topic(stack.text(1)?)?;
    TOPICS.write().remove(&topic.name);
    topic.is_deleted.store(true, Relaxed);
    Ok(())
}

fn deep_copy(stack: Stack) -> Result<Pushed> {
    let tree = topic(stack.text(1)?)?.newest.read().clone();
    let mut keys = (2..=stack.top())
        .map(|it| stack.get(it))
        .take_while(|it| *it != Value::Nil);
    let found = keys.try_fold(Datum::Branch(ROOT), |datum, key| match datum {
        Datum::Branch(branch) => tree.get(branch, key),
        leaf => Some(leaf),
    });
    match found {
        Some(datum) => tree.push_copy(stack, datum)?,
        None => stack.push_nil(),
    }
    Ok(Pushed(1))
}

fn open_tree(stack: Stack) -> Result<Pushed> {
    let topic = topic(stack.text(1)?)?;
    let tree = RefCell::new(Arc::new(topic.newest.read().clone()));
    let looked_at = Cell::new(stack.service().messages.get());
    stack.set_top(METATABLE - 1);
    stack.new_table(2, 4);
    stack.set_field(METATABLE, c"__index", native(index));
    stack.set_field(METATABLE, c"__newindex", native(refuse));
    stack.set_field(
        METATABLE,
        c"__len",
        native(|stack| enter(stack).map(|(tree, branch)| tree.length(branch))),
    );
    stack.set_field(METATABLE, c"__pairs", native(pairs));
    stack.push(New(Reader {
        topic,
        tree,
        looked_at,
    }));
    stack.store_item(METATABLE, READER);
    stack.new_table(0, 0);
    stack.store_item(METATABLE, PROXIES);
    push_proxy(stack, ROOT).map(|()| Pushed(1))
}

/// `(proxy)`: takes the newest version now, and gives whether its name has not been deleted.
fn refresh(stack: Stack) -> Result<bool> {
    let reader = reader(stack)?;
    catch_up(stack, reader)?;
    Ok(!reader.topic.is_deleted.load(Relaxed))
}

/// Of the proxy that is the first argument. Leaves the metatable at [`METATABLE`].
#[inline]
fn reader<'a>(stack: Stack<'a>) -> Result<&'a Reader> {
    stack.set_top(METATABLE - 1);
    if !stack.metatable(1) || !stack.item(METATABLE, READER) {
        return Err(stack.expected(1, "shared data"));
    }
    stack.object(-1)
}

/// What the proxy that is the first argument stands for.
#[inline]
fn enter(stack: Stack) -> Result<(Handle, BranchId)> {
    let (reader, message) = (reader(stack)?, stack.service().messages.get());
    if reader.looked_at.replace(message) != message {
        catch_up(stack, reader)?;
    }
    stack.push(BRANCH);
    stack.lookup(1);
    match stack.get(-1) {
        Value::Integer(branch) => Ok((reader.tree.borrow().clone(), branch as BranchId)),
        _ => bail!(
            "this table of {} doesn't exist after update",
            reader.topic.name
        ),
    }
}

/// Renumbers every proxy for the newest version.
fn catch_up(stack: Stack, reader: &Reader) -> Result<()> {
    if Arc::ptr_eq(&**reader.tree.borrow(), &*reader.topic.newest.read()) {
        return Ok(());
    }
    let top = stack.top();
    let (after, before, proxy) = (top + 1, top + 2, top + 4);
    // Nothing after this can run a finaliser, which might read a proxy that is yet to be renumbered.
    stack.new_table(0, 0);
    stack.item(METATABLE, PROXIES);
    let newer = reader.topic.newest.read().clone();
    let older = reader.tree.replace(Arc::new(newer.clone()));
    stack.push_nil();
    while stack.next(before) {
        let branch = stack.integer(proxy - 1)? as BranchId;
        stack.push(BRANCH);
        if let Some(moved) = older.counterpart(branch, &newer).map(i64::from) {
            stack.push_copy(proxy);
            stack.store_item(after, moved);
            stack.push(moved);
        } else {
            stack.push(false);
        }
        stack.store(proxy)?;
        stack.pop(1);
    }
    stack.set_top(after);
    stack.store_item(METATABLE, PROXIES);
    Ok(())
}

#[inline]
fn push_datum(stack: Stack, tree: &Tree, datum: Datum) -> Result<()> {
    match datum {
        Datum::Branch(branch) => push_proxy(stack, branch)?,
        leaf => stack.push(tree.value(leaf)),
    }
    Ok(())
}

fn push_proxy(stack: Stack, branch: BranchId) -> Result<()> {
    stack.item(METATABLE, PROXIES);
    if !stack.item(-1, branch.into()) {
        stack.pop(1);
        stack.new_table(0, 1);
        stack.push(BRANCH);
        stack.push(i64::from(branch));
        stack.store(-3)?;
        stack.push_copy(METATABLE);
        stack.set_metatable(-2);
        stack.push_copy(-1);
        stack.store_item(-3, branch.into());
    }
    stack.replace(-2);
    Ok(())
}

fn index(stack: Stack) -> Result<Pushed> {
    let (tree, branch) = enter(stack)?;
    match tree.get(branch, stack.get(2)) {
        Some(datum) => push_datum(stack, &tree, datum).map(|()| Pushed(1)),
        None => Ok(Pushed(0)),
    }
}

fn pairs(stack: Stack) -> Result<Pushed> {
    stack.push(native(|stack| {
        let (tree, branch) = enter(stack)?;
        let Some((key, datum)) = tree.next(branch, stack.get(2))? else {
            return Ok(Pushed(0));
        };
        stack.push(key);
        push_datum(stack, &tree, datum).map(|()| Pushed(2))
    }));
    stack.push_copy(1);
    Ok(Pushed(2))
}

fn refuse(stack: Stack) -> Result<()> {
    let (tree, branch) = enter(stack)?;
    let name = &reader(stack)?.topic.name;
    bail!(
        "{name}{} is shared data, which only sharedata.update can change",
        tree.path(branch)
    )
}
