//! A static file host on loopback that counts what it sends, and misbehaves on request.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, mpsc};
use std::{fs, io, thread};

pub struct Server {
    pub url: String,
    shared: Arc<Mutex<Shared>>,
}

#[derive(Clone)]
pub enum Fault {
    LoginPage,
    Altered,
    CutShort,
    Endless,
    /// Sends half, says so, and waits for the client to go.
    Stall(mpsc::Sender<()>),
}

#[derive(Default)]
struct Shared {
    /// The size of each body asked for.
    sent: Vec<u64>,
    /// Which request goes wrong, and how.
    fault: Option<(usize, Fault)>,
}

impl Server {
    pub fn start(store: PathBuf) -> Server {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Server {
            url: format!("http://{}", listener.local_addr().unwrap()),
            shared: Arc::default(),
        };
        let shared = server.shared.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (store, shared) = (store.clone(), shared.clone());
                thread::spawn(move || answer(&stream, &store, &shared));
            }
        });
        server
    }

    /// The size of each body since the last call.
    pub fn take_sent(&self) -> Vec<u64> {
        std::mem::take(&mut *self.shared.lock().unwrap()).sent
    }

    /// Spoils the answer to one of the coming requests, counted from 0.
    pub fn spoil(&self, request: usize, fault: Fault) {
        self.take_sent();
        self.shared.lock().unwrap().fault = Some((request, fault));
    }
}

fn answer(mut stream: &TcpStream, store: &Path, shared: &Mutex<Shared>) -> io::Result<()> {
    let mut lines = BufReader::new(stream).lines().map_while(Result::ok);
    let request: Vec<String> = lines.by_ref().take_while(|it| !it.is_empty()).collect();
    let mut body = fs::read(store.join(&request[0].split(' ').nth(1).unwrap()[1..]))?;
    let mut shared = shared.lock().unwrap();
    let turn = shared.sent.len();
    shared.sent.push(body.len() as u64);
    let fault = shared.fault.take_if(|(request, _)| *request == turn);
    drop(shared);

    let fault = fault.map(|(_, fault)| fault);
    let half = body.len() / 2;
    match fault {
        Some(Fault::LoginPage) => body = b"<html>Sign in to use this network</html>".into(),
        Some(Fault::Altered) => body[half] ^= 1,
        _ => {}
    }
    write!(stream, "HTTP/1.1 200 OK\r\nConnection: close\r\n")?;
    if let Some(Fault::Endless) = fault {
        stream.write_all(b"\r\n")?;
        loop {
            stream.write_all(&body)?;
        }
    }
    write!(stream, "Content-Length: {}\r\n\r\n", body.len())?;
    match fault {
        Some(Fault::CutShort) => stream.write_all(&body[..half]),
        Some(Fault::Stall(stalled)) => {
            stream.write_all(&body[..half])?;
            stalled.send(()).unwrap();
            lines.for_each(drop);
            Ok(())
        }
        _ => stream.write_all(&body),
    }
}
