//! The log, in skynet's format.

use crate::actor::Address;
use parking_lot::Mutex;
use std::fs::File;
use std::io::{self, Write};

pub struct Log {
    file: Option<String>,
    output: Mutex<Box<dyn Write + Send>>,
}

impl Log {
    pub fn new(file: Option<&str>, output: Box<dyn Write + Send>) -> io::Result<Log> {
        let log = Log {
            file: file.map(str::to_owned),
            output: Mutex::new(output),
        };
        log.reopen().map(|()| log)
    }

    /// Opens the file again, after it has been rotated.
    pub fn reopen(&self) -> io::Result<()> {
        if let Some(file) = &self.file {
            *self.output.lock() = Box::new(File::options().create(true).append(true).open(file)?);
        }
        Ok(())
    }

    /// A log that cannot be written is no reason to stop a game.
    pub fn write(&self, source: Address, text: &[u8]) {
        let mut line = Vec::with_capacity(text.len() + 40);
        if self.file.is_some() {
            let now = jiff::ZonedDateTime::now();
            let (second, hundredths) = (now.strftime("%d/%m/%y %H:%M:%S"), now.millisecond() / 10);
            let _ = write!(line, "{second}.{hundredths:02} ");
        }
        let _ = write!(line, "[{source}] ");
        line.extend_from_slice(text);
        line.push(b'\n');
        let mut output = self.output.lock();
        let _ = output.write_all(&line).and_then(|()| output.flush());
    }
}
