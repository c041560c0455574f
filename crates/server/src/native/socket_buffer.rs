//! What a service has been sent by a socket and has yet to read. These functions take skynet's pool
//! of nodes as their second argument, and have no use for it.

use crate::lua::{Native, New, Object, Pushed, Stack, native};
use crate::payload::{Payload, View};
use hotwick_bind::{Result, bail};
use std::cell::RefCell;
use std::ffi::{CStr, c_void};

pub const FUNCTIONS: &[(&CStr, Native)] = &[
    (c"buffer", native(|_| Ok(New(Buffer::default())))),
    (c"clear", native(clear)),
    (c"drop", native(|stack| stack.payload(1).map(drop))),
    (c"header", native(header)),
    (c"pop", native(pop)),
    (c"push", native(push)),
    (c"readall", native(read_all)),
    (c"readline", native(read_line)),
    (c"str2p", native(to_pointer)),
];

#[derive(Default)]
struct Buffer(RefCell<Unread>);

#[derive(Default)]
struct Unread {
    bytes: Vec<u8>,
    /// How much has been read.
    start: usize,
    /// A separator, and where to look for it next, so that a slow line is not searched many times.
    search: (Vec<u8>, usize),
}

/// An empty buffer keeps no more than this.
const KEPT_CAPACITY: usize = 1 << 10;

impl Object for Buffer {
    const NAME: &'static CStr = c"socket buffer";
}

impl Unread {
    fn size(&self) -> usize {
        self.bytes.len() - self.start
    }

    fn line_length(&mut self, separator: &[u8]) -> Option<usize> {
        if self.search.0 != separator {
            self.search = (separator.to_vec(), 0);
        }
        let (unread, from) = (&self.bytes[self.start..], self.search.1);
        let found = memchr::memmem::find(&unread[from..], separator).map(|it| from + it);
        self.search.1 = found.unwrap_or((unread.len() + 1).saturating_sub(separator.len()));
        found
    }

    fn skip(&mut self, size: usize) {
        (self.start, self.search.1) = (self.start + size, 0);
        if self.size() <= self.start {
            self.bytes.drain(..std::mem::take(&mut self.start));
        }
        if self.bytes.is_empty() && self.bytes.capacity() > KEPT_CAPACITY {
            self.bytes = Vec::new();
        }
    }
}

fn unread(stack: Stack<'_>) -> Result<&RefCell<Unread>> {
    stack.object::<Buffer>(1).map(|it| &it.0)
}

/// Pushes `size` bytes, and drops `more` after them.
fn take(stack: Stack, buffer: &RefCell<Unread>, size: usize, more: usize) {
    // Moved out, since making a string may run a finaliser, which may use the buffer.
    let mut unread = buffer.take();
    stack.push(&unread.bytes[unread.start..][..size]);
    unread.skip(size + more);
    buffer.replace(unread);
}

fn push(stack: Stack) -> Result<usize> {
    let (unread, data) = (&mut *unread(stack)?.borrow_mut(), stack.payload(3)?);
    unread.bytes.extend_from_slice(data.bytes());
    Ok(unread.size())
}

fn pop(stack: Stack) -> Result<Pushed> {
    let (buffer, size) = (unread(stack)?, stack.integer(3)?);
    let Ok(size) = usize::try_from(size) else {
        bail!("cannot read {size} bytes");
    };
    let is_there = (1..=buffer.borrow().size()).contains(&size);
    match is_there {
        true => take(stack, buffer, size, 0),
        false => stack.push_nil(),
    }
    stack.push(buffer.borrow().size());
    Ok(Pushed(2))
}

fn read_all(stack: Stack) -> Result<Pushed> {
    let buffer = unread(stack)?;
    let size = buffer.borrow().size();
    take(stack, buffer, size, 0);
    Ok(Pushed(1))
}

/// With no pool, it only tells whether there is a line.
fn read_line(stack: Stack) -> Result<Pushed> {
    let (buffer, separator) = (unread(stack)?, stack.bytes(3)?);
    let Some(length) = buffer.borrow_mut().line_length(separator) else {
        return Ok(Pushed(0));
    };
    match stack.is_nil(2) {
        true => stack.push(true),
        false => take(stack, buffer, length, separator.len()),
    }
    Ok(Pushed(1))
}

fn clear(stack: Stack) -> Result<()> {
    if !stack.is_nil(1) {
        unread(stack)?.take();
    }
    Ok(())
}

fn header(stack: Stack) -> Result<i64> {
    let bytes = stack.bytes(1)?;
    if !(1..=4).contains(&bytes.len()) {
        bail!("a header has 1 to 4 bytes, not {}", bytes.len());
    }
    Ok(bytes.iter().fold(0, |size, it| size << 8 | i64::from(*it)))
}

fn to_pointer(stack: Stack) -> Result<(*mut c_void, usize)> {
    let View { pointer, length } = Payload::copy_of(stack.bytes(1)?).give_away();
    Ok((pointer, length))
}
