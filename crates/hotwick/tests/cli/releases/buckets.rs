//! Stores in a bucket, against SeaweedFS on loopback.

use super::*;
use crate::support::assert_has;
use hotwick_release::{BucketAccess, Contents, Error, PrivateKey, Publisher, Store};
use std::collections::BTreeSet;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::sync::Once;
use std::time::{Duration, Instant};

const KEY_ID: &str = "studio";
const SECRET: &str = "not-a-secret";
/// Anyone may use it unsigned, as the tests do to meddle. A signature that is given is checked.
const IDENTITIES: &str = r#"{"identities": [
    {"name": "studio", "actions": ["Read", "Write", "List"],
     "credentials": [{"accessKey": "studio", "secretKey": "not-a-secret"}]},
    {"name": "anonymous", "actions": ["Admin", "Read", "Write", "List"]}
]}"#;
const START_UP: Duration = Duration::from_secs(90);

/// An S3 service with the bucket `games`.
struct Service {
    address: String,
    seaweed: Option<(Child, Folder)>,
}

impl Service {
    fn seaweed() -> Service {
        let folder = Folder::new();
        folder.write("s3.json", IDENTITIES);
        let mut command = Command::new("weed");
        let options = "server -dir=. -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false \
            -master.peers=none -master.volumeSizeLimitMB=64 -volume.minFreeSpace=0 -s3 \
            -s3.config=s3.json -s3.port.iceberg=0 -s3.localSocket=s3.sock \
            -filer.localSocket=filer.sock";
        command.args(options.split_whitespace());
        let parts = ["s3", "master", "volume", "filer"];
        let names = parts
            .iter()
            .flat_map(|it| [format!("-{it}.port"), format!("-{it}.port.grpc")]);
        let ports: Vec<_> = names.map(|name| (name, free_port())).collect();
        for (name, port) in &ports {
            command.arg(format!("{name}={}", port.local_addr().unwrap().port()));
        }
        let address = ports[0].1.local_addr().unwrap().to_string();
        drop(ports);
        let child = (command.current_dir(folder.path("")).env_clear())
            .env("PATH", std::env::var_os("PATH").unwrap())
            .env("HOME", folder.path(""))
            .stdout(Stdio::null())
            .stderr(fs::File::create(folder.path("log")).unwrap())
            .spawn();
        let (log, started) = (folder.path("log"), Instant::now());
        let seaweed = Some((child.expect("./test installs SeaweedFS"), folder));
        let service = Service { address, seaweed };
        while !(service.put("", "") && service.put("/ready", "yes")) {
            assert!(
                started.elapsed() < START_UP,
                "{}",
                fs::read_to_string(&log).unwrap()
            );
            std::thread::sleep(Duration::from_millis(200));
        }
        service
    }

    /// Has nothing, and agrees to every write whatever its condition.
    fn agreeable() -> Service {
        Service::answering(|head, _| {
            let status = if head[0].starts_with("GET") { 404 } else { 200 };
            let headers = "etag: \"1\"\r\ncontent-length: 0\r\nconnection: close";
            format!("HTTP/1.1 {status} So\r\n{headers}\r\n\r\n").into_bytes()
        })
    }

    /// This service, behind a network that loses the answer to the first try of every write.
    fn forgetful(&self) -> Service {
        let (behind, mut seen) = (self.address.clone(), BTreeSet::new());
        Service::answering(move |head, body| {
            let (mut stream, mut answer) = (TcpStream::connect(&behind).unwrap(), Vec::new());
            let lines = format!("{}\r\nconnection: close\r\n\r\n", head.join("\r\n"));
            // A service that refuses a write may reset the connection with its body unread.
            let _ = stream.write_all(&[lines.as_bytes(), &body].concat());
            let _ = stream.read_to_end(&mut answer);
            let is_lost = head[0].starts_with("PUT") && seen.insert(body);
            if is_lost { Vec::new() } else { answer }
        })
    }

    /// `answer` is given each request's lines and body.
    fn answering(
        mut answer: impl FnMut(Vec<String>, Vec<u8>) -> Vec<u8> + Send + 'static,
    ) -> Service {
        let listener = free_port();
        let address = listener.local_addr().unwrap().to_string();
        std::thread::spawn(move || {
            for mut stream in listener.incoming().map(Result::unwrap) {
                let mut reader = BufReader::new(&stream);
                let lines = reader.by_ref().lines().map(Result::unwrap);
                let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
                let length = head
                    .iter()
                    .find_map(|it| it.strip_prefix("content-length: "));
                let mut body = vec![0; length.map_or(0, |it| it.parse().unwrap())];
                reader.read_exact(&mut body).unwrap();
                stream.write_all(&answer(head, body)).unwrap();
            }
        });
        let seaweed = None;
        Service { address, seaweed }
    }

    /// Says whether the file, or with no name the bucket, is then there.
    fn put(&self, name: &str, body: &str) -> bool {
        let answer = self.request("PUT", name, body);
        answer.contains(" 200 OK") || answer.contains("BucketAlready")
    }

    fn request(&self, method: &str, name: &str, body: &str) -> String {
        let (host, length, mut answer) = (&self.address, body.len(), Vec::new());
        let _ = TcpStream::connect(host).and_then(|mut stream| {
            let headers = format!("host: {host}\r\ncontent-length: {length}\r\nconnection: close");
            // In one piece, or each piece would wait for the one before to be acknowledged.
            let request = format!("{method} /games{name} HTTP/1.1\r\n{headers}\r\n\r\n{body}");
            stream.write_all(request.as_bytes())?;
            stream.read_to_end(&mut answer)
        });
        String::from_utf8_lossy(&answer).into_owned()
    }

    /// `hotwick`, knowing of this service and no other.
    fn command(&self, folder: &Folder, arguments: &str) -> Command {
        let mut command = folder.command(arguments);
        command.env_clear().envs([
            ("AWS_ENDPOINT_URL", &*format!("http://{}", self.address)),
            ("AWS_ACCESS_KEY_ID", KEY_ID),
            ("AWS_SECRET_ACCESS_KEY", SECRET),
        ]);
        command
    }

    #[track_caller]
    fn json(&self, folder: &Folder, arguments: &str) -> Value {
        let output = self
            .command(folder, arguments)
            .arg("--json")
            .output()
            .unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stderr), "");
        serde_json::from_slice(&output.stdout).unwrap()
    }

    fn url(&self, prefix: &str) -> String {
        format!("http://{}/games/{prefix}", self.address)
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        if let Some((child, _)) = &mut self.seaweed {
            let _ = child.kill();
            let _ = child.wait();
        }
    }
}

fn free_port() -> TcpListener {
    TcpListener::bind("127.0.0.1:0").unwrap()
}

fn publish(prefix: &str) -> String {
    format!("publish --files data --to s3://games/{prefix} --key key")
}

#[track_caller]
fn assert_fails(command: &mut Command, words: &[&str]) {
    let output = command.output().unwrap();
    let error = String::from_utf8_lossy(&output.stderr);
    assert!(
        !output.status.success() && !error.contains("X-Amz"),
        "{error}"
    );
    assert_has(&error, words);
}

/// One test, because SeaweedFS takes seconds to start.
#[test]
fn seaweedfs_holds_a_store() {
    let service = Service::seaweed();
    every_command_works(&service);
    publishers_at_once_lose_no_release(&service);
    a_stalled_publisher_is_overtaken_and_then_changes_nothing(&service);
    a_listing_of_several_pages_is_read_whole(&service);
    a_write_whose_answer_is_lost_counts_once(&service);

    let folder = studio();
    let mut command = service.command(&folder, &publish("denied"));
    command.env("AWS_SECRET_ACCESS_KEY", "wrong");
    assert_fails(
        &mut command,
        &["s3://games/denied/", "403", "SignatureDoesNotMatch"],
    );
    let mut command = service.command(&folder, "releases s3://absent/moth");
    assert_fails(&mut command, &["s3://absent/moth"]);
}

fn every_command_works(service: &Service) {
    let (folder, url) = (studio(), service.url("live/moth"));
    let run = |command: &str| service.json(&folder, &format!("{command} s3://games/live/moth"));
    let publish = || run("publish --files data --key key --to");
    assert_eq!(
        publish()["install_size"],
        update(&folder, &url)["downloaded"]
    );
    let pointer = service.request("GET", "/live/moth/channels/stable", "");
    assert_has(&pointer, &["Cache-Control: no-cache"]);
    let mut releases = Vec::new();
    for place in 1..=3 {
        edit_level(&folder, place);
        assert!(publish()["update_size"].as_u64().unwrap() < 1500);
        releases.push(installed_files(&update(&folder, &url)));
    }
    assert_eq!(publish()["changed"], false);
    assert_eq!(
        run("promote --from stable --channel beta --key key")["release"],
        1
    );
    let cleaned = run("clean --keep 1 --grace 0");
    assert!(cleaned["size"].as_u64().unwrap() > 200_000);
    assert_eq!(run("rollback --key key")["release"], 5);
    let new = folder.json(&format!("update {url} new --trust key.pub"));
    assert!(installed_files(&new) == releases[1]);
    assert_eq!(
        run("releases")["channels"][1]["releases"][3]["stored"],
        false
    );

    // The same files in a folder have the same objects, so this names one of the bucket's packs.
    publish();
    folder.ok(PUBLISH);
    let objects = files(&folder.path("store")).into_iter();
    let (pack, _) = objects.max_by_key(|(_, bytes)| bytes.len()).unwrap();
    let pack = format!("/live/moth/{pack}");
    assert_has(
        &service.request("HEAD", &pack, ""),
        &["200 OK", "immutable"],
    );
    service.request("DELETE", &pack, "");
    assert_eq!(publish()["repaired"], true);
    fs::remove_dir_all(folder.path("install")).unwrap();
    update(&folder, &url);
}

fn publishers_at_once_lose_no_release(service: &Service) {
    let folder = studio();
    let numbers = std::thread::scope(|threads| {
        let publishers = [1, 2, 3].map(|turn| {
            folder.write(&format!("v{turn}/level.bin"), noise(turn, 10_000));
            let (folder, command) = (
                &folder,
                publish("race").replace("data", &format!("v{turn}")),
            );
            threads.spawn(move || service.json(folder, &command)["release"].as_u64().unwrap())
        });
        BTreeSet::from(publishers.map(|it| it.join().unwrap()))
    });
    assert!(numbers.into_iter().eq(1..=3));
    let list = service.json(&folder, "releases s3://games/race");
    assert_eq!(list["channels"][0]["releases"].as_array().unwrap().len(), 3);
}

fn a_stalled_publisher_is_overtaken_and_then_changes_nothing(service: &Service) {
    let folder = studio();
    folder.write("stalled/level.bin", "late");
    let access = BucketAccess {
        endpoint: Some(format!("http://{}", service.address)),
        region: "us-east-1".to_owned(),
        key_id: KEY_ID.to_owned(),
        secret: SECRET.to_owned(),
        session_token: None,
    };
    let key = PrivateKey::read(&folder.path("key")).unwrap();
    let stall = |meanwhile: &(dyn Fn() + Sync)| {
        let contents = Contents::folder(&folder.path("stalled"), &|_, _| {}).unwrap();
        let (store, once) = (
            Store::bucket("s3://games/stall", &access).unwrap(),
            Once::new(),
        );
        let result =
            Publisher::new(store, &key).publish(contents, &|_, _| once.call_once(meanwhile));
        assert!(matches!(result, Err(Error::Overtaken(_))), "{result:?}");
    };
    stall(&|| {
        // As if the holder had promised to renew within two seconds, and had then gone to sleep.
        service.put("/stall/.lock", "2 asleep\n");
        let started = Instant::now();
        assert_eq!(service.json(&folder, &publish("stall"))["release"], 1);
        assert!(started.elapsed() > Duration::from_secs(2));
    });
    update(&folder, &service.url("stall"));

    stall(&|| assert!(service.put("/stall/channels/stable", "by a tool that takes no turn")));
    assert_has(
        &service.request("GET", "/stall/channels/stable", ""),
        &["by a tool"],
    );
}

fn a_write_whose_answer_is_lost_counts_once(service: &Service) {
    let folder = studio();
    let published = service.forgetful().json(&folder, &publish("lossy"));
    assert_eq!(published["release"], 1);
    update(&folder, &service.url("lossy"));
    assert!(
        service
            .request("GET", "/lossy/.lock", "")
            .ends_with("free\n")
    );
}

fn a_listing_of_several_pages_is_read_whole(service: &Service) {
    const MORE_THAN_A_PAGE: usize = 1010;
    let folder = studio();
    service.json(&folder, &publish("many"));
    for number in 0..MORE_THAN_A_PAGE {
        assert!(service.put(&format!("/many/objects/00/{number:062}"), ""));
    }
    let cleaned = service.json(&folder, "clean s3://games/many --dry-run");
    assert_eq!(cleaned["objects"], MORE_THAN_A_PAGE);
    assert!(cleaned["kept_size"].as_u64().unwrap() > 100_000);
}

#[test]
fn a_bucket_is_refused_without_keys_a_plain_name_or_conditional_writes() {
    let (folder, service) = (studio(), Service::agreeable());
    let mut command = service.command(&folder, &publish("moth"));
    assert_fails(&mut command, &["ignores If-Match"]);
    assert_fails(
        command.env_remove("AWS_SECRET_ACCESS_KEY"),
        &["set AWS_ACCESS_KEY_ID and"],
    );
    for prefix in ["../other", "a//b", "a?b"] {
        assert_fails(
            &mut service.command(&folder, &publish(prefix)),
            &["write s3://BUCKET/PREFIX"],
        );
    }
}
