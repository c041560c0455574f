//! A small HTTP/1.1 server for a store, with a thread for each connection.
//!
//! It answers only for names that a store can hold, so nothing else in or near the folder can be
//! reached through it.

use crate::error::{At, Error, Result};
use crate::format::{CHANNELS, OBJECTS, parse_hash};
use crate::names;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

pub struct Host {
    listener: TcpListener,
    address: SocketAddr,
    store: PathBuf,
}

const MAX_REQUEST: u64 = 16 << 10;
const MAX_HEADERS: usize = 64;
const IDLE: Duration = Duration::from_secs(60);
/// Gives other connections time to close when the process has run out of them.
const ACCEPT_PAUSE: Duration = Duration::from_millis(50);
const BUFFER: usize = 64 << 10;

impl Host {
    /// Starts listening. Port 0 takes any free one.
    pub fn bind(store: &Path, address: SocketAddr) -> Result<Host> {
        fs::read_dir(store).at("open the store", store)?;
        let failed = |cause| Error::Listen {
            address: address.to_string(),
            cause,
        };
        let listener = TcpListener::bind(address).map_err(failed)?;
        Ok(Host {
            address: listener.local_addr().map_err(failed)?,
            listener,
            store: store.canonicalize().at("open the store", store)?,
        })
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    pub fn serve(self) -> ! {
        loop {
            let store = self.store.clone();
            let started = (self.listener.accept()).and_then(|(stream, _)| {
                thread::Builder::new().spawn(move || converse(&stream, &store))
            });
            if started.is_err() {
                thread::sleep(ACCEPT_PAUSE);
            }
        }
    }
}

fn converse(stream: &TcpStream, store: &Path) -> io::Result<()> {
    stream.set_nodelay(true)?;
    stream.set_read_timeout(Some(IDLE))?;
    stream.set_write_timeout(Some(IDLE))?;
    let mut input = BufReader::new(stream);
    let mut output = BufWriter::with_capacity(BUFFER, stream);
    loop {
        let mut head = Vec::new();
        let mut lines = input.by_ref().take(MAX_REQUEST);
        while lines.read_until(b'\n', &mut head)? > "\r\n".len() {}
        if head.is_empty() {
            return Ok(());
        }
        let go_on = answer(&head, store, &mut output)?;
        output.flush()?;
        if !go_on {
            return Ok(());
        }
    }
}

/// Answers one request, and says whether the connection can take another.
fn answer(head: &[u8], store: &Path, output: &mut impl Write) -> io::Result<bool> {
    const CLOSE: &str = "Connection: close\r\n";
    let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
    let mut request = httparse::Request::new(&mut headers);
    if !request.parse(head).is_ok_and(|status| status.is_complete()) {
        return start(output, "400 Bad Request", 0, CLOSE).map(|()| false);
    }
    if !matches!(request.method, Some("GET" | "HEAD")) {
        let headers = format!("Allow: GET, HEAD\r\n{CLOSE}");
        return start(output, "405 Method Not Allowed", 0, &headers).map(|()| false);
    }
    let header = |name: &str| {
        let mut headers = request.headers.iter();
        let found = headers.find(|header| header.name.eq_ignore_ascii_case(name))?;
        str::from_utf8(found.value).ok()
    };
    let asks_to_close = header("Connection").is_some_and(|v| v.eq_ignore_ascii_case("close"));
    let go_on = request.version == Some(1) && !asks_to_close;
    let mut headers = if go_on { "" } else { CLOSE }.to_owned();

    let Some((mut file, size, caching)) = open(store, request.path.unwrap_or_default()) else {
        return start(output, "404 Not Found", 0, &headers).map(|()| go_on);
    };
    let (status, part) = match header("Range").and_then(|range| parse_range(range, size)) {
        None => ("200 OK", 0..size),
        Some(part) if part.is_empty() => {
            headers += &format!("Content-Range: bytes */{size}\r\n");
            return start(output, "416 Range Not Satisfiable", 0, &headers).map(|()| go_on);
        }
        Some(part) => {
            let (first, last) = (part.start, part.end - 1);
            headers += &format!("Content-Range: bytes {first}-{last}/{size}\r\n");
            ("206 Partial Content", part)
        }
    };
    headers += "Accept-Ranges: bytes\r\nContent-Type: application/octet-stream\r\n";
    headers += &format!("Cache-Control: {caching}\r\n");
    let length = part.end - part.start;
    start(output, status, length, &headers)?;
    if request.method == Some("GET") {
        file.seek(SeekFrom::Start(part.start))?;
        io::copy(&mut file.take(length), output)?;
    }
    Ok(go_on)
}

fn start(output: &mut impl Write, status: &str, length: u64, headers: &str) -> io::Result<()> {
    write!(output, "HTTP/1.1 {status}\r\n")?;
    write!(output, "Content-Length: {length}\r\n{headers}\r\n")
}

/// The file that a request names, its size, and how it may be cached.
fn open(store: &Path, target: &str) -> Option<(File, u64, &'static str)> {
    let name = target.split('?').next()?.strip_prefix('/')?;
    let caching = match name.split('/').collect::<Vec<_>>()[..] {
        [CHANNELS, channel] if names::check_channel(channel).is_ok() => "no-cache",
        [OBJECTS, first, rest] if parse_hash(&format!("{first}{rest}")).is_some() => {
            "public, max-age=31536000, immutable"
        }
        _ => return None,
    };
    // A link inside the store may lead out of it.
    let path = store.join(name).canonicalize().ok()?;
    if !path.starts_with(store) || !path.is_file() {
        return None;
    }
    let file = File::open(path).ok()?;
    let size = file.metadata().ok()?.len();
    Some((file, size, caching))
}

/// The bytes asked for, which are none if they lie past the end. `None` means that the header is
/// to be ignored, as HTTP allows for one that is malformed or has several ranges.
fn parse_range(header: &str, size: u64) -> Option<Range<u64>> {
    match header.trim().strip_prefix("bytes=")?.split_once('-')? {
        ("", count) => Some(size.saturating_sub(count.parse().ok()?)..size),
        (first, "") => Some(first.parse().ok()?..size),
        (first, last) => {
            let (first, last): (u64, u64) = (first.parse().ok()?, last.parse().ok()?);
            (first <= last).then(|| first..size.min(last.saturating_add(1)))
        }
    }
}
