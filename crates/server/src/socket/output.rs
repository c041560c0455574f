//! Writing, and the queue of what the system has yet to take.

use super::{Link, Socket, notice, sockets};
use std::collections::VecDeque;
use std::io::{self, ErrorKind, IoSlice, Write};
use std::net::SocketAddr;

#[derive(Clone, Copy)]
pub enum Priority {
    High,
    /// Waits for all that is high, but is never split by it.
    Low,
}

#[derive(Default)]
pub(super) struct Output {
    high: VecDeque<Chunk>,
    low: VecDeque<Chunk>,
    /// How much of the first high chunk has gone.
    offset: usize,
    bytes: usize,
    /// The size at which the owner is next warned, once it has been.
    next_warning: Option<usize>,
}

struct Chunk {
    bytes: Box<[u8]>,
    to: Option<SocketAddr>,
}

const FIRST_WARNING: usize = 1 << 20;
const CHUNKS_PER_WRITE: usize = 256;

impl Socket {
    /// Gives whether the bytes are sent or queued. `to` is for a datagram.
    pub fn write(&mut self, bytes: &[u8], to: Option<SocketAddr>, priority: Priority) -> bool {
        let is_datagram = matches!(self.link, Link::Datagrams(_));
        let is_open = is_datagram || self.is_connecting() || matches!(self.link, Link::Stream(_));
        if !is_open || self.is_closing {
            return false;
        } else if bytes.is_empty() && !is_datagram {
            return true;
        } else if self.unsent() >= sockets().send_limit {
            self.overflow();
            return false;
        }
        let (to, mut sent) = (to.or(self.peer), 0);
        if self.unsent() == 0 && !self.is_connecting() {
            match self.link.send(&[IoSlice::new(bytes)], to) {
                Ok(size) => sent = size,
                Err(error) if error.kind() == ErrorKind::WouldBlock => {}
                Err(error) => {
                    self.fail_to_send(error);
                    return false;
                }
            }
            self.sent.add(sent);
        }
        if sent < bytes.len() {
            let priority = if sent > 0 { Priority::High } else { priority };
            let bytes = bytes[sent..].into();
            self.queue(Chunk { bytes, to }, priority);
            if sent > 0 {
                // Only a write that is refused makes sure of an event.
                self.flush();
            }
        }
        true
    }

    pub fn unsent(&self) -> usize {
        self.output.bytes
    }

    pub(super) fn flush(&mut self) {
        let (before, is_datagram) = (self.unsent(), matches!(self.link, Link::Datagrams(_)));
        while self.unsent() > 0 {
            let (slices, to) = self
                .output
                .next(if is_datagram { 1 } else { CHUNKS_PER_WRITE });
            let first = slices[0].len();
            match self.link.send(&slices, to) {
                Ok(size) => {
                    self.sent.add(size);
                    self.output.advance(size);
                }
                Err(error) if error.kind() == ErrorKind::WouldBlock => break,
                Err(error) => {
                    self.output.advance(first);
                    self.fail_to_send(error);
                }
            }
        }
        match (self.unsent(), self.is_closing) {
            (0, true) => self.remove(),
            (unsent, true) if unsent < before => self.be_patient(),
            (0, false) if before > 0 => {
                let was_warned = std::mem::take(&mut self.output).next_warning.is_some();
                if was_warned {
                    self.tell(notice::WARNING, 0, "");
                }
            }
            _ => {}
        }
    }

    fn queue(&mut self, chunk: Chunk, priority: Priority) {
        let output = &mut self.output;
        output.bytes += chunk.bytes.len();
        match priority {
            Priority::High => output.high.push_back(chunk),
            Priority::Low => output.low.push_back(chunk),
        }
        if output.bytes >= output.next_warning.unwrap_or(FIRST_WARNING) {
            output.next_warning = Some((output.bytes + 1).next_power_of_two());
            self.tell(notice::WARNING, self.unsent().div_ceil(1 << 10) as i32, "");
        }
    }

    fn overflow(&mut self) {
        let cause = format!(
            "{} bytes wait to be sent, which is over socket_send_limit",
            self.unsent()
        );
        if !matches!(self.link, Link::Datagrams(_)) {
            self.log(format_args!("is cut off: {cause}"));
        }
        self.fail_to_send(io::Error::other(cause));
    }

    fn fail_to_send(&mut self, error: io::Error) {
        match self.link {
            Link::Datagrams(_) => self.log(format_args!("could not send a datagram: {error}")),
            _ => self.fail(error),
        }
    }
}

impl Output {
    /// What to write next. There must be something.
    fn next(&mut self, most: usize) -> (Vec<IoSlice<'_>>, Option<SocketAddr>) {
        if self.high.is_empty() {
            self.high.extend(self.low.pop_front());
        }
        let chunks = self.high.iter().take(most);
        let mut slices: Vec<_> = chunks.map(|it| IoSlice::new(&it.bytes)).collect();
        slices[0].advance(self.offset);
        (slices, self.high[0].to)
    }

    fn advance(&mut self, size: usize) {
        self.bytes -= size;
        self.offset += size;
        while let Some(sent) = self.high.pop_front_if(|it| it.bytes.len() <= self.offset) {
            self.offset -= sent.bytes.len();
        }
    }
}

impl Link {
    fn send(&mut self, slices: &[IoSlice], to: Option<SocketAddr>) -> io::Result<usize> {
        match (self, slices, to) {
            (Link::Stream(stream), [only], _) => stream.write(only),
            (Link::Stream(stream), _, _) => stream.write_vectored(slices),
            (Link::Datagrams(socket), [only], Some(to)) => socket.send_to(only, to),
            _ => Err(io::Error::other(
                "it has no peer; use socket.udp_connect or socket.sendto",
            )),
        }
    }
}
