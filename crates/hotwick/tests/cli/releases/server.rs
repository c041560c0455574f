//! A static file host on loopback that logs what it is asked, and misbehaves on request.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;
use std::{fs, io, thread};

pub struct Server {
    pub url: String,
    shared: Arc<Mutex<Shared>>,
}

#[derive(Clone, Debug)]
pub struct Request {
    /// Counts from 0 since the log was last taken.
    pub turn: usize,
    pub path: String,
    /// The first byte asked for.
    pub from: usize,
    /// The bytes from there to the file's end.
    pub size: usize,
    /// Whether caches were told not to answer.
    pub fresh: bool,
}

#[derive(Clone, Debug)]
pub enum Fault {
    Status(u16),
    LoginPage,
    Altered,
    /// Sends half, and hangs up.
    CutShort,
    Endless,
    /// Sends a byte every few milliseconds.
    Trickle,
    /// Sends its headers that slowly, and never ends them.
    TrickledHead,
    /// Sends half, says so, and waits for the client to go.
    Stall(mpsc::Sender<()>),
    IgnoresRange,
}

type Rule = Arc<dyn Fn(&Request) -> Option<Fault> + Send + Sync>;

#[derive(Default)]
struct Shared {
    log: Vec<Request>,
    rule: Option<Rule>,
}

const DRIP: Duration = Duration::from_millis(20);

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

    pub fn take_log(&self) -> Vec<Request> {
        std::mem::take(&mut self.shared.lock().unwrap().log)
    }

    /// The size of each body since the last call.
    pub fn take_sent(&self) -> Vec<u64> {
        self.take_log().iter().map(|it| it.size as u64).collect()
    }

    /// Empties the log, and has `rule` say what goes wrong from now on.
    pub fn misbehave(&self, rule: impl Fn(&Request) -> Option<Fault> + Send + Sync + 'static) {
        self.take_log();
        self.shared.lock().unwrap().rule = Some(Arc::new(rule));
    }

    /// Spoils the answers to these of the coming requests.
    pub fn spoil(&self, turns: std::ops::Range<usize>, fault: &Fault) {
        let fault = fault.clone();
        self.misbehave(move |request| turns.contains(&request.turn).then(|| fault.clone()));
    }

    pub fn behave(&self) {
        self.misbehave(|_| None);
    }
}

fn answer(mut stream: &TcpStream, store: &Path, shared: &Mutex<Shared>) -> io::Result<()> {
    let mut lines = BufReader::new(stream).lines().map_while(Result::ok);
    let head = lines.by_ref().take_while(|it| !it.is_empty());
    let head: Vec<String> = head.map(|line| line.to_lowercase()).collect();
    let Some(path) = head.first().and_then(|line| line.split(' ').nth(1)) else {
        return Ok(());
    };
    let file = fs::read(store.join(&path[1..])).ok();
    let range = head.iter().find_map(|it| it.strip_prefix("range: bytes="));
    let from = range.map_or(0, |it| it.trim_end_matches('-').parse().unwrap());
    let mut locked = shared.lock().unwrap();
    let request = Request {
        turn: locked.log.len(),
        path: path.to_owned(),
        from,
        size: file.as_ref().map_or(0, |file| file.len() - from),
        fresh: head.iter().any(|line| line == "cache-control: no-cache"),
    };
    locked.log.push(request.clone());
    let rule = locked.rule.clone();
    drop(locked);

    let fault = rule.and_then(|rule| rule(&request));
    let (status, mut body) = match (&fault, file) {
        (Some(Fault::Status(status)), _) => (*status, Vec::new()),
        (Some(Fault::LoginPage), _) => (200, b"<html>Sign in to use this network</html>".into()),
        (_, None) => (404, Vec::new()),
        (Some(Fault::IgnoresRange), Some(file)) => (200, file),
        (_, Some(file)) => (if from > 0 { 206 } else { 200 }, file[from..].to_vec()),
    };
    write!(stream, "HTTP/1.1 {status} Status\r\nConnection: close\r\n")?;
    if status == 206 {
        let size = from + body.len();
        write!(
            stream,
            "Content-Range: bytes {from}-{}/{size}\r\n",
            size - 1
        )?;
    }
    match fault {
        Some(Fault::Endless) => {
            stream.write_all(b"\r\n")?;
            loop {
                stream.write_all(&body)?;
            }
        }
        Some(Fault::TrickledHead) => return trickle(stream, std::iter::repeat(b'x')),
        _ => write!(stream, "Content-Length: {}\r\n\r\n", body.len())?,
    }
    let half = body.len() / 2;
    match fault {
        Some(Fault::Altered) => {
            body[half] ^= 1;
            stream.write_all(&body)
        }
        Some(Fault::CutShort) => stream.write_all(&body[..half]),
        Some(Fault::Trickle) => trickle(stream, body.into_iter()),
        Some(Fault::Stall(stalled)) => {
            stream.write_all(&body[..half])?;
            let _ = stalled.send(());
            lines.for_each(drop);
            Ok(())
        }
        _ => stream.write_all(&body),
    }
}

fn trickle(mut stream: &TcpStream, mut bytes: impl Iterator<Item = u8>) -> io::Result<()> {
    stream.set_nodelay(true)?;
    bytes.try_for_each(|byte| {
        thread::sleep(DRIP);
        stream.write_all(&[byte])
    })
}
