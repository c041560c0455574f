//! The console's `logon`: a file that gets every message of one service.

use crate::actor::{Address, Header};
use crate::node::node;
use hotwick_bind::{Error, Result};
use std::fmt::Write as _;
use std::fs::File;
use std::io::Write;

pub struct Journal(File);

impl Journal {
    pub fn open(address: Address) -> Result<Journal> {
        let unset = || Error::new("set logpath to the folder that the file should be in");
        let folder = node().getenv("logpath").ok_or_else(unset)?;
        let path = format!("{folder}/{:08x}.log", address.0);
        let file = File::options().create(true).append(true).open(&path);
        let file = file.map_err(|error| Error::new(format_args!("cannot open {path}: {error}")))?;
        node().log(address, format_args!("Open log file {path}"));
        Ok(Journal(file))
    }

    /// The source, type, session and time, and then the bytes in hexadecimal.
    #[cold]
    pub fn write(&mut self, Header { kind, request }: Header, bytes: &[u8]) {
        let (source, session, now) = (request.source, request.session, node().clock.hundredths());
        let mut line = format!("{source} {kind} {session} {now} ");
        for byte in bytes {
            let _ = write!(line, "{byte:02x}");
        }
        line.push('\n');
        let _ = self.0.write_all(line.as_bytes());
    }
}
