//! The messages that a socket's owner is sent, laid out as C modules written for skynet expect.
//!
//! ```text
//! int kind | int socket | int number | pointer to data, or null | text
//! ```
//!
//! Whoever takes the message frees the data, whose size is the number. A datagram's data is followed
//! by its sender: 1 for IPv4 or 2 for IPv6, the port in two big-endian bytes, and the IP address.

use super::Id;
use crate::actor::{Address, Message, kind};
use crate::node::node;
use crate::payload::{Payload, View};
use std::ffi::c_void;
use std::net::{IpAddr, SocketAddr};

pub struct Notice<'a> {
    pub kind: i32,
    pub id: Id,
    pub number: i32,
    pub data: View,
    pub text: &'a [u8],
}

pub const DATA: i32 = 1;
pub const CONNECTED: i32 = 2;
pub const CLOSED: i32 = 3;
pub const ACCEPTED: i32 = 4;
pub const FAILED: i32 = 5;
pub const DATAGRAM: i32 = 6;
pub const WARNING: i32 = 7;

const INT: usize = size_of::<i32>();
const POINTER_AT: usize = (3 * INT).next_multiple_of(size_of::<usize>());
const TEXT_AT: usize = POINTER_AT + size_of::<usize>();
const IPV4: u8 = 1;
const IPV6: u8 = 2;
const IP_AT: usize = 3;

impl<'a> Notice<'a> {
    pub fn read(bytes: &'a [u8]) -> Option<Notice<'a>> {
        let (header, text) = bytes.split_at_checked(TEXT_AT)?;
        let int = |index: usize| header[index * INT..].first_chunk().copied();
        let [kind, id, number] = [int(0)?, int(1)?, int(2)?].map(i32::from_ne_bytes);
        let pointer = usize::from_ne_bytes(*header.last_chunk()?) as *mut c_void;
        let length = if pointer.is_null() { 0 } else { number };
        let data = View {
            pointer,
            length: length.try_into().ok()?,
        };
        Some(Notice {
            kind,
            id,
            number,
            data,
            text,
        })
    }

    /// A datagram's packed sender.
    pub fn sender(&self) -> &'a [u8] {
        let after = |length| {
            let length = self.data.length + length;
            &View {
                length,
                ..self.data
            }
            .bytes()[self.data.length..]
        };
        after(IP_AT + if after(1) == [IPV4] { 4 } else { 16 })
    }

    pub(super) fn with_text(kind: i32, id: Id, number: i32, text: &'a str) -> Notice<'a> {
        Notice {
            kind,
            id,
            number,
            data: View::EMPTY,
            text: text.as_bytes(),
        }
    }

    /// Gives whether the owner is still there. If not, the data is freed.
    pub(super) fn send(self, owner: Address) -> bool {
        let mut header = [0; TEXT_AT];
        for (place, int) in header
            .chunks_mut(INT)
            .zip([self.kind, self.id, self.number])
        {
            place.copy_from_slice(&int.to_ne_bytes());
        }
        header[POINTER_AT..].copy_from_slice(&(self.data.pointer as usize).to_ne_bytes());
        let payload = match self.text {
            [] => Payload::copy_of(&header),
            text => Payload::copy_of(&[&header, text].concat()),
        };
        let sent = node().send(owner, Message::new(kind::SOCKET, Address(0), 0, payload));
        sent.inspect_err(|_| drop(Payload::take_over(self.data)))
            .is_ok()
    }
}

/// The data that a message points to, if it is a notice.
#[inline]
pub fn data_of(message: &Message) -> View {
    if message.header.kind != kind::SOCKET || message.header.request.source != Address(0) {
        return View::EMPTY;
    }
    Notice::read(message.payload.bytes()).map_or(View::EMPTY, |it| it.data)
}

pub fn pack_address(address: SocketAddr) -> Vec<u8> {
    let port = address.port().to_be_bytes();
    match address.ip() {
        IpAddr::V4(ip) => [&[IPV4][..], &port, &ip.octets()].concat(),
        IpAddr::V6(ip) => [&[IPV6][..], &port, &ip.octets()].concat(),
    }
}

pub fn unpack_address(packed: &[u8]) -> Option<SocketAddr> {
    let (&[family, high, low], ip) = packed.split_first_chunk()?;
    let ip = match family {
        IPV4 => IpAddr::V4(<[u8; 4]>::try_from(ip).ok()?.into()),
        IPV6 => IpAddr::V6(<[u8; 16]>::try_from(ip).ok()?.into()),
        _ => return None,
    };
    Some(SocketAddr::new(ip, u16::from_be_bytes([high, low])))
}

/// As skynet writes it, with no brackets round an IPv6 address.
pub fn show(address: SocketAddr) -> String {
    format!("{}:{}", address.ip(), address.port())
}

pub(super) fn discard(message: &Message) {
    drop(Payload::take_over(data_of(message)));
}
