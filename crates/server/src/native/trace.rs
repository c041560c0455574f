//! `skynet.trace`: a tag that follows a request from service to service, and logs each step.

use super::messages;
use crate::actor::{Address, kind};
use crate::lua::{Index, Stack, Value, Word};
use crate::node::node;
use crate::payload::Payload;
use crate::service::Service;
use hotwick_bind::Result;
use std::sync::Arc;

pub fn log(service: &Service, tag: &str, event: &str) {
    let now = node().clock.nanoseconds();
    service.log(format_args!("<TRACE {tag}> {now} {event}"));
}

/// Logs a step of the running task, if that is traced.
#[inline]
pub fn note(stack: Stack, event: &str) -> Option<Arc<str>> {
    let tag = tag(stack)?;
    let place = stack.place(1);
    log(
        stack.service(),
        &tag,
        &format!("{event} : {}", place.trim_end_matches(": ")),
    );
    Some(tag)
}

#[inline]
pub fn tag(stack: Stack) -> Option<Arc<str>> {
    stack.service().tasks.borrow_mut().current()?.trace.clone()
}

/// Tells the callee, which is the first argument, that the next request is traced.
#[inline]
pub fn pass_on(stack: Stack) -> Result<()> {
    if let Some(tag) = note(stack, "call") {
        let tag = Payload::copy_of(tag.as_bytes());
        messages::post_from(stack, stack.service().address(), kind::TRACE, 0, tag)?;
    }
    Ok(())
}

/// The trace that a new request belongs to. Its protocol's `trace` can force one, or forbid it.
pub fn of_request(
    service: &Service,
    stack: Stack,
    protocol: Index,
    source: Address,
) -> Option<Arc<str>> {
    let inherited = {
        let traced = &mut service.tasks.borrow_mut().traced;
        (!traced.is_empty())
            .then(|| traced.remove(&source))
            .flatten()
    };
    stack.word_field(protocol, Word::Trace);
    let tag = match stack.get(-1) {
        Value::Nil => inherited?,
        Value::Boolean(false) => return None,
        _ => inherited.unwrap_or_else(|| new_tag(service)),
    };
    log(service, &tag, "request");
    Some(tag)
}

pub fn new_tag(service: &Service) -> Arc<str> {
    let number = service.tasks.borrow_mut().new_session();
    format!("{}-{number}", service.address()).into()
}
