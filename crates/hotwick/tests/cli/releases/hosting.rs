//! `host`, and `update`'s side of HTTP.

use super::*;
use crate::support::assert_has;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

pub struct Host {
    process: Child,
    pub url: String,
}

impl Host {
    pub fn start(folder: &Folder) -> Host {
        let mut command = folder.command("host store --port 0");
        let mut process = command.stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(process.stdout.take().unwrap()).lines();
        let url = lines.next().unwrap().unwrap();
        Host { process, url }
    }

    /// The head and the body of the answer to a request with these first lines.
    fn ask(&self, request: &str) -> (String, Vec<u8>) {
        let mut stream = TcpStream::connect(&self.url["http://".len()..]).unwrap();
        let request = format!("{request}\r\nConnection: close\r\n\r\n");
        stream.write_all(request.as_bytes()).unwrap();
        let mut answer = Vec::new();
        stream.read_to_end(&mut answer).unwrap();
        let end = answer.windows(4).position(|it| it == b"\r\n\r\n").unwrap();
        let body = answer.split_off(end + 4);
        (String::from_utf8(answer).unwrap(), body)
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

#[test]
fn host_serves_releases_on_loopback_as_they_are_published() {
    let folder = studio();
    assert_has(
        &folder.fails("host store --port 0"),
        &["cannot open the store store"],
    );
    for seed in 0..20 {
        folder.write(&format!("data/{seed}.bin"), noise(100 + seed, 40_000));
    }
    folder.ok(PUBLISH);
    let host = Host::start(&folder);
    let port = host.url.strip_prefix("http://127.0.0.1:").unwrap();
    update(&folder, &host.url);
    edit_level(&folder, 0);
    folder.ok(PUBLISH);
    assert!(downloaded(&update(&folder, &format!("{}/", host.url))) < 1500);

    let error = folder.fails(&format!("host store --port {port}"));
    assert_has(&error, &["cannot listen", "another port"]);
    let error = folder.fails(&update_command(&format!("{}/elsewhere", host.url)));
    assert_has(&error, &["/elsewhere/channels/stable does not exist"]);
}

#[test]
fn host_answers_ranges() {
    let folder = studio();
    folder.ok(PUBLISH);
    let host = Host::start(&folder);
    let file = folder.read("store/channels/stable");
    let size = file.len();
    let ask = |range: &str| {
        host.ask(&format!(
            "GET /channels/stable HTTP/1.1\r\nrange: bytes={range}"
        ))
    };
    for (range, part) in [
        ("2-5", 2..6),
        ("9-", 9..size),
        ("-4", size - 4..size),
        ("0-99999", 0..size),
    ] {
        let (head, body) = ask(range);
        let content_range = format!("bytes {}-{}/{size}", part.start, part.end - 1);
        assert_has(&head, &["206 Partial Content", &content_range]);
        assert_eq!(body, file[part]);
    }
    for range in ["99999-", "-0"] {
        assert_has(&ask(range).0, &["416", &format!("bytes */{size}")]);
    }
    for range in ["5-2", "0-1,4-5", "x"] {
        assert_eq!(ask(range).1, file);
    }
    let (head, body) = host.ask("HEAD /channels/stable?fresh HTTP/1.1");
    assert_has(&head, &["200 OK", &format!("Length: {size}"), "no-cache"]);
    assert!(body.is_empty());
}

#[test]
fn host_serves_nothing_but_the_store() {
    let folder = studio();
    folder.ok(PUBLISH);
    folder.write("store/notes", "private");
    #[cfg(unix)]
    std::os::unix::fs::symlink("../../key", folder.path("store/channels/link")).unwrap();
    let host = Host::start(&folder);
    let absolute = format!("/{}", folder.path("key").display());
    let climbs = [
        "/../key",
        "/channels/../../key",
        "/%2e%2e/key",
        "/channels/..\\..\\key",
    ];
    let others = ["/", "/objects", "/notes", "/channels/link", &absolute];
    for path in climbs.iter().chain(&others) {
        let (head, body) = host.ask(&format!("GET {path} HTTP/1.1"));
        assert!(head.contains("404") && body.is_empty(), "{path}: {head}");
    }
    assert_has(&host.ask("DELETE /channels/stable HTTP/1.1").0, &["405"]);
    assert_has(&host.ask("what?").0, &["400"]);
}
