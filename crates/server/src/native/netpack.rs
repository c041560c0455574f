//! `skynet.netpack`: turns socket messages into whole packets.

use super::socket::notice_at;
use crate::frames::Frames;
use crate::lua::{New, Object, Pushed, Stack, native};
use crate::payload::Payload;
use crate::socket::{Id, notice};
use hotwick_bind::{Result, bail};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::collections::VecDeque;
use std::ffi::CStr;

pub fn open(stack: Stack) -> Result<()> {
    stack.new_module(&[
        (c"clear", native(clear)),
        (c"filter", native(filter)),
        (c"pack", native(pack)),
        (c"pop", native(pop)),
        (c"tostring", native(to_string)),
    ]);
    Ok(())
}

#[derive(Default)]
struct Queue {
    partial: RefCell<FxHashMap<Id, Frames>>,
    whole: RefCell<VecDeque<(Id, Payload)>>,
}

impl Object for Queue {
    const NAME: &'static CStr = c"packet queue";
}

/// `(queue, message, size)`: the queue, and then the name of an event and its values, if there is one.
fn filter(stack: Stack) -> Result<Pushed> {
    let notice = notice_at(stack, 2)?;
    let data = Payload::take_over(notice.data);
    if stack.is_nil(1) {
        stack.push(New(Queue::default()));
    } else {
        stack.push_copy(1);
    }
    let (queue, before) = (stack.object::<Queue>(-1)?, stack.top() - 1);
    let event = |name: &CStr, id: Id| {
        stack.push(name);
        stack.push(id);
    };
    if matches!(notice.kind, notice::CLOSED | notice::FAILED) {
        queue.partial.borrow_mut().remove(&notice.id);
    }
    match notice.kind {
        notice::DATA => match queue.feed(notice.id, data.bytes()) {
            (0, _) => {}
            (1, 0) => {
                stack.push(c"data");
                queue.push_next(stack);
            }
            _ => stack.push(c"more"),
        },
        notice::CONNECTED => {
            event(c"init", notice.id);
            stack.push(notice.text);
            stack.push(notice.number);
        }
        notice::CLOSED => event(c"close", notice.id),
        notice::ACCEPTED => {
            event(c"open", notice.number);
            stack.push(notice.text);
        }
        notice::FAILED => {
            event(c"error", notice.id);
            stack.push(notice.text);
        }
        notice::WARNING => {
            event(c"warning", notice.id);
            stack.push(notice.number);
        }
        _ => {}
    }
    Ok(Pushed((stack.top() - before) as usize))
}

impl Queue {
    /// Gives how many packets that has added, and how many were waiting.
    fn feed(&self, id: Id, bytes: &[u8]) -> (usize, usize) {
        let (mut partial, mut whole) = (self.partial.borrow_mut(), self.whole.borrow_mut());
        let (mut frames, waiting) = (partial.remove(&id).unwrap_or_default(), whole.len());
        frames.feed(bytes, |it| whole.push_back((id, Payload::copy_of(it))));
        if !frames.is_empty() {
            partial.insert(id, frames);
        }
        (whole.len() - waiting, waiting)
    }

    fn push_next(&self, stack: Stack) -> Pushed {
        let Some((id, packet)) = self.whole.borrow_mut().pop_front() else {
            return Pushed(0);
        };
        stack.push(id);
        stack.push_view(packet.give_away());
        Pushed(3)
    }
}

/// `(queue)`: a socket, and a packet's pointer and size.
fn pop(stack: Stack) -> Result<Pushed> {
    if stack.is_nil(1) {
        return Ok(Pushed(0));
    }
    Ok(stack.object::<Queue>(1)?.push_next(stack))
}

fn clear(stack: Stack) -> Result<()> {
    // A finaliser may pass a queue that has been collected, or none.
    if let Ok(queue) = stack.object::<Queue>(1) {
        queue.partial.take();
        queue.whole.take();
    }
    Ok(())
}

fn pack(stack: Stack) -> Result<Pushed> {
    let packet = stack.view(1)?.bytes();
    let Some(framed) = Frames::wrap(packet) else {
        bail!(
            "a packet of {} bytes is too long: the most is 65535",
            packet.len()
        );
    };
    stack.push_view(Payload::copy_of(&framed).give_away());
    Ok(Pushed(2))
}

/// Frees the packet.
fn to_string(stack: Stack) -> Result<Pushed> {
    stack.push(stack.payload(1)?.bytes());
    Ok(Pushed(1))
}
