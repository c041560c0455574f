//! Standard input, read as a socket. A thread blocks on it, because it may be a file, which cannot
//! be polled, or a terminal, whose output would stop blocking along with its input.

use super::input::READ_SIZE;
use super::{Id, Link, Sockets, notice, sockets};
use crate::actor::Actor;
use std::fs::File;
use std::io::{self, Read};
use std::sync::Arc;
use std::time::Duration;

const RETRY_DELAY: Duration = Duration::from_millis(10);

impl Sockets {
    pub fn bind(&self, owner: &Arc<Actor>, descriptor: i64) -> io::Result<Id> {
        let source: Box<dyn Read + Send> = match descriptor {
            0 => Box::new(io::stdin()),
            _ => Box::new(File::open(format!("/dev/fd/{descriptor}"))?),
        };
        let (id, spawned) = self.add(owner, Link::Descriptor, |socket| {
            let (id, builder) = (socket.id, std::thread::Builder::new().name("input".into()));
            let spawned = builder.spawn(move || pass_on(source, id));
            spawned.inspect_err(|_| socket.remove())?;
            socket.begin();
            Ok(socket.tell(notice::CONNECTED, 0, "binding"))
        });
        spawned.map(|_| id)
    }
}

/// Ends with the input, or with the socket.
fn pass_on(mut source: impl Read, id: Id) -> Option<()> {
    let mut buffer = vec![0; READ_SIZE];
    loop {
        while !sockets().with(id, |it| it.is_reading && !it.is_owner_behind())? {
            std::thread::sleep(RETRY_DELAY);
        }
        match source.read(&mut buffer) {
            Ok(0) => return sockets().with(id, |it| it.tell_of_close()),
            Ok(size) => sockets().with(id, |it| it.deliver(notice::DATA, &buffer[..size], size))?,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return sockets().with(id, |it| it.fail(error)),
        }
    }
}
