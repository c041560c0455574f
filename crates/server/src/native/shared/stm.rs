//! `skynet.stm`: one service writes a message's bytes, and others read the latest.

use crate::lua::{Native, New, Object, Pushed, Stack, Value, native};
use crate::payload::Payload;
use hotwick_bind::{Result, bail};
use parking_lot::{Mutex, RwLock};
use std::cell::Cell;
use std::collections::BTreeMap;
use std::ffi::{CStr, c_void};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Weak};

pub fn open(stack: Stack) -> Result<()> {
    stack.new_module(&[
        (c"copy", native(ticket)),
        (c"new", native(new_writer)),
        (c"newcopy", native(new_reader)),
    ]);
    Ok(())
}

/// The bytes, and how many times they have been written. Only the writer keeps them alive.
type Latest = RwLock<(Arc<Payload>, u64)>;

struct Writer {
    ticket: usize,
    latest: Arc<Latest>,
}

struct Reader {
    latest: Weak<Latest>,
    writes_seen: Cell<u64>,
}

/// By the number that a writer's service sends to its readers.
static TICKETS: Mutex<BTreeMap<usize, Weak<Latest>>> = Mutex::new(BTreeMap::new());
static LAST_TICKET: AtomicUsize = AtomicUsize::new(0);

impl Object for Writer {
    const NAME: &CStr = c"stm.writer";
    const METHODS: &[(&CStr, Native)] = &[(c"__call", native(write))];
}

impl Object for Reader {
    const NAME: &CStr = c"stm.reader";
    const METHODS: &[(&CStr, Native)] = &[(c"__call", native(read))];
}

impl Drop for Writer {
    fn drop(&mut self) {
        TICKETS.lock().remove(&self.ticket);
    }
}

/// `(message, size)`
fn new_writer(stack: Stack) -> Result<New<Writer>> {
    let latest = Arc::new(RwLock::new((Arc::new(stack.payload(1)?), 1)));
    let ticket = LAST_TICKET.fetch_add(1, Relaxed) + 1;
    TICKETS.lock().insert(ticket, Arc::downgrade(&latest));
    Ok(New(Writer { ticket, latest }))
}

/// `(writer, message, size)`
fn write(stack: Stack) -> Result<()> {
    let payload = Arc::new(stack.payload(2)?);
    let latest = &mut *stack.object::<Writer>(1)?.latest.write();
    *latest = (payload, latest.1 + 1);
    Ok(())
}

fn ticket(stack: Stack) -> Result<*mut c_void> {
    Ok(std::ptr::without_provenance_mut(
        stack.object::<Writer>(1)?.ticket,
    ))
}

fn new_reader(stack: Stack) -> Result<New<Reader>> {
    let Value::Pointer(ticket) = stack.get(1) else {
        return Err(stack.expected(1, "what stm.copy gives"));
    };
    Ok(New(Reader {
        latest: TICKETS
            .lock()
            .get(&ticket.addr())
            .cloned()
            .unwrap_or_default(),
        writes_seen: Cell::new(0),
    }))
}

/// `(reader, unpack[, argument])`: false, or if there is news true and what `unpack` makes of it.
fn read(stack: Stack) -> Result<Pushed> {
    let reader = stack.object::<Reader>(1)?;
    if stack.get(2) != Value::Function {
        bail!("an stm reader takes a function that unpacks, such as skynet.unpack");
    }
    let latest = reader.latest.upgrade().map(|it| it.read().clone());
    let Some((payload, _)) = latest.filter(|it| reader.writes_seen.replace(it.1) != it.1) else {
        stack.push(false);
        return Ok(Pushed(1));
    };
    stack.set_top(3);
    stack.push(true);
    stack.push_copy(2);
    stack.push_view(payload.view());
    stack.push_copy(3);
    stack.call(3, None)?;
    Ok(Pushed(stack.top() as usize - 3))
}
