//! Making sockets: listening, accepting and connecting.

use super::life::Hands;
use super::{Id, Link, Socket, Sockets, notice, resolve, sockets};
use crate::actor::Actor;
use crate::node::node;
use mio::net::{TcpListener, TcpStream, UdpSocket};
use socket2::{Domain, SockRef, TcpKeepalive, Type};
use std::io;
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

/// Finds a peer that has gone without a word.
const KEEPALIVE: TcpKeepalive = TcpKeepalive::new()
    .with_time(Duration::from_secs(60))
    .with_interval(Duration::from_secs(10));

impl Sockets {
    /// Where to listen when a script names no address.
    pub fn default_address(&self, asker: &Actor) -> IpAddr {
        let address = self.listen_address;
        if address.is_loopback() {
            self.told_of_listen_address.call_once(|| {
                let cure = "set listen_address = \"0.0.0.0\" to let other machines connect";
                let text = format_args!("No address was given, so listening on {address}; {cure}");
                node().log(asker.address, text);
            });
        }
        address
    }

    /// It accepts nothing until it is started.
    pub fn listen(
        &self,
        owner: &Arc<Actor>,
        address: SocketAddr,
        backlog: i32,
    ) -> io::Result<(Id, SocketAddr)> {
        if self.is_draining.load(Relaxed) {
            return Err(io::Error::other("the server is stopping"));
        }
        let socket = new_socket(address, Type::STREAM)?;
        // On Windows this would let another program take the port.
        socket.set_reuse_address(cfg!(unix))?;
        socket.bind(&address.into())?;
        socket.listen(backlog)?;
        let listener = TcpListener::from_std(socket.into());
        let bound = listener.local_addr()?;
        let id = self.add_watched(owner, Link::Listener(listener), |socket| {
            let (ip, port) = (bound.ip().to_string(), bound.port().into());
            socket.tell(notice::CONNECTED, port, &ip);
        })?;
        Ok((id, bound))
    }

    /// Unless `is_bound`, the address only says which IP version, and the first send picks a port.
    pub fn open_udp(
        &self,
        owner: &Arc<Actor>,
        address: SocketAddr,
        is_bound: bool,
    ) -> io::Result<Id> {
        let socket = new_socket(address, Type::DGRAM)?;
        if is_bound {
            socket.bind(&address.into())?;
        }
        let link = Link::Datagrams(UdpSocket::from_std(socket.into()));
        self.add_watched(owner, link, Socket::begin)
    }

    /// The owner is told how it turns out. Writes are queued meanwhile.
    pub fn connect(&self, owner: &Arc<Actor>, host: &str, port: u16) -> Id {
        let (id, ()) = self.add(owner, Link::Absent, |socket| {
            socket.candidates = Some(Vec::new());
            socket.begin();
        });
        resolve::then(host, move |found| {
            sockets().with(id, |socket| match found {
                Ok(found) => {
                    let addresses = found.into_iter().map(|ip| SocketAddr::new(ip, port));
                    socket.candidates = Some(addresses.rev().collect());
                    socket.connect_to_next(io::ErrorKind::AddrNotAvailable.into());
                }
                Err(error) => socket.fail(error),
            });
        });
        id
    }

    fn add_watched(
        &self,
        owner: &Arc<Actor>,
        link: Link,
        prepare: impl FnOnce(&mut Socket),
    ) -> io::Result<Id> {
        let (id, watched) = self.add(owner, link, |socket| {
            socket.watch(false).inspect_err(|_| socket.remove())?;
            prepare(socket);
            Ok(())
        });
        watched.map(|()| id)
    }
}

impl Socket {
    /// For a socket that reads with no `start`.
    pub(super) fn begin(&mut self) {
        (self.hands, self.is_reading) = (Hands::Started, true);
    }

    /// Takes a connection that this listener has accepted.
    pub(super) fn adopt(&self, stream: TcpStream, peer: SocketAddr) {
        keep_alive(&stream);
        let added = sockets().add_watched(&self.owner, Link::Stream(stream), |socket| {
            (socket.peer, socket.is_accepted) = (Some(peer), true);
            if !self.tell(notice::ACCEPTED, socket.id, &notice::show(peer)) {
                socket.remove();
            }
        });
        if let Err(error) = added {
            self.log(format_args!("has dropped a connection: {error}"));
        }
    }

    /// `failure` is why the last address would not do.
    pub(super) fn connect_to_next(&mut self, mut failure: io::Error) {
        while let Some(address) = self.candidates.as_mut().and_then(Vec::pop) {
            let begun = TcpStream::connect(address).and_then(|stream| {
                keep_alive(&stream);
                self.link = Link::Stream(stream);
                self.watch(false)
            });
            match begun {
                Ok(()) => return self.be_patient(),
                Err(error) => failure = error,
            }
        }
        self.fail(failure);
    }

    /// Gives whether it is now connected.
    pub(super) fn finish_connecting(&mut self) -> bool {
        let Link::Stream(stream) = &self.link else {
            return false;
        };
        let outcome = match stream.take_error() {
            Ok(None) => stream.peer_addr(),
            Ok(Some(error)) | Err(error) => Err(error),
        };
        match outcome {
            Ok(peer) => {
                (self.candidates, self.peer) = (None, Some(peer));
                if !self.is_closing {
                    self.stop_waiting();
                    self.tell(notice::CONNECTED, 0, &peer.ip().to_string());
                }
                return true;
            }
            Err(error) if error.kind() == io::ErrorKind::NotConnected => {}
            Err(error) => self.connect_to_next(error),
        }
        false
    }
}

fn new_socket(address: SocketAddr, kind: Type) -> io::Result<socket2::Socket> {
    let socket = socket2::Socket::new(Domain::for_address(address), kind, None)?;
    socket.set_nonblocking(true)?;
    Ok(socket)
}

/// This fails only for a connection that is broken already, which reading will find.
fn keep_alive(stream: &TcpStream) {
    let _ = SockRef::from(stream).set_tcp_keepalive(&KEEPALIVE);
}
