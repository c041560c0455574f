//! Cuts a stream into the packets of skynet's gate.
//!
//! ```text
//! size (2 bytes, big-endian) | that many bytes
//! ```

/// Holds the start of a packet until the rest arrives, and so at most 64 KiB.
#[derive(Default)]
pub struct Frames {
    partial: Vec<u8>,
}

const HEADER: usize = size_of::<u16>();

impl Frames {
    /// A packet with its header, unless it is too long for one.
    pub fn wrap(packet: &[u8]) -> Option<Vec<u8>> {
        let size = u16::try_from(packet.len()).ok()?;
        Some([&size.to_be_bytes(), packet].concat())
    }

    /// Calls `take` with each packet that these bytes complete.
    pub fn feed(&mut self, bytes: &[u8], mut take: impl FnMut(&[u8])) {
        let mut cut = |mut rest: &[u8]| {
            while let Some((size, after)) = rest.split_first_chunk::<HEADER>()
                && let Some((packet, after)) =
                    after.split_at_checked(u16::from_be_bytes(*size).into())
            {
                take(packet);
                rest = after;
            }
            rest.len()
        };
        if self.partial.is_empty() {
            self.partial = bytes[bytes.len() - cut(bytes)..].to_vec();
        } else {
            self.partial.extend_from_slice(bytes);
            let used = self.partial.len() - cut(&self.partial);
            self.partial.drain(..used);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.partial.is_empty()
    }
}
