//! Published stores on loopback, which a program under test finds through its environment.
//!
//! | Variable | Holds |
//! |---|---|
//! | `FIRST` | A store at release 1, with the tag `hd` and a variant for Android |
//! | `SECOND` | The same store at release 2, and with the channel `beta` |
//! | `THIRD` | The same at release 3, which needs version 2.0 of the app |
//! | `STALLING` | `FIRST`, from a server that goes silent half-way through the big file |
//! | `SECURE`, `AUTHORITY` | `FIRST` over HTTPS, and the certificate to trust |
//! | `EMPTY` | A store with nothing in it |
//! | `BUILT_IN` | Release 1 as a built-in release |
//! | `KEY`, `OTHER_KEY` | The stores' public key, and another |

use crate::run;
use hotwick_release::{Contents, Host, PrivateKey, Progress, Publisher, Updater};
use std::io::{self, BufRead, BufReader, Read};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::{fs, thread};

pub struct Stores {
    folder: tempfile::TempDir,
    variables: Vec<(&'static str, String)>,
    secure: Child,
}

const BIG_SIZE: usize = 1_000_000;
const SKY_SIZE: usize = 100_000;
const ANY_PORT: &str = "127.0.0.1:0";
const QUIET: Progress = &|_, _| {};
const SECONDS_ALLOWED: &str = "120";

impl Stores {
    pub fn start() -> Stores {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        let [key, other] = ["key", "other"].map(|it| PrivateKey::create(&path(it)).unwrap());
        publish(folder.path(), &key);
        let first = Updater::new(path("first").to_str().unwrap(), &path("none"), key.public());
        first.write_built_in(&path("built-in"), QUIET).unwrap();
        let (secure, secure_url) = serve_securely(&path("first"), &path("authority"));
        fs::create_dir(path("empty")).unwrap();
        fs::create_dir(path("app")).unwrap();
        let variables = vec![
            ("FIRST", serve(&path("first"))),
            ("SECOND", serve(&path("second"))),
            ("THIRD", serve(&path("third"))),
            ("STALLING", serve_and_stall(path("first"))),
            ("SECURE", secure_url),
            ("AUTHORITY", fs::read_to_string(path("authority")).unwrap()),
            ("EMPTY", serve(&path("empty"))),
            ("BUILT_IN", path("built-in").display().to_string()),
            ("KEY", key.public().to_string()),
            ("OTHER_KEY", other.public().to_string()),
        ];
        Stores {
            folder,
            variables,
            secure,
        }
    }

    /// Where a program is built, and where it runs.
    pub fn app(&self) -> PathBuf {
        self.folder.path().join("app")
    }

    pub fn variable(&self, name: &str) -> &str {
        &self.variables.iter().find(|it| it.0 == name).unwrap().1
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new("timeout");
        command.args([SECONDS_ALLOWED, program]);
        command.current_dir(self.app()).envs(self.variables.clone());
        command.env("LC_ALL", "C.UTF-8");
        command
    }
}

impl Drop for Stores {
    fn drop(&mut self) {
        let _ = self.secure.kill().and_then(|()| self.secure.wait());
    }
}

fn publish(folder: &Path, key: &PrivateKey) {
    let write = |name: &str, bytes: &[u8]| {
        fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
        fs::write(folder.join(name), bytes).unwrap();
    };
    let mut noise = vec![0; BIG_SIZE + SKY_SIZE];
    blake3::Hasher::new().finalize_xof().fill(&mut noise);
    let (big, sky) = noise.split_at_mut(BIG_SIZE);
    write("bundles/hd/sky", sky);
    write("bundles/ui/ü 语 😀", b"icons");
    write("android/shader", b"gles");
    write("any/shader", b"desktop");

    let store = folder.join("third");
    let publisher = || Publisher::new(store.as_path(), key);
    let mut release = |level: &str, publisher: Publisher| {
        big[BIG_SIZE / 2] ^= 1;
        write("bundles/big", big);
        write("bundles/level", level.as_bytes());
        let mut contents = Contents::folder(&folder.join("bundles"), QUIET).unwrap();
        for name in ["android", "any"] {
            contents = (contents.variant_folder(name, &folder.join(name), QUIET)).unwrap();
        }
        let contents = contents.tag("hd", "hd/**").unwrap();
        publisher.publish(contents, QUIET).unwrap();
    };
    let keep_as = |name| {
        run(Command::new("cp")
            .arg("-r")
            .args([&store, &folder.join(name)]))
    };
    release("one", publisher());
    keep_as("first");
    release("two", publisher());
    release("beta", publisher().channel("beta"));
    keep_as("second");
    release("three", publisher().min_engine("2.0".parse().unwrap()));
}

fn serve(store: &Path) -> String {
    let host = Host::bind(store, ANY_PORT.parse().unwrap()).unwrap();
    let url = host.url();
    thread::spawn(|| host.serve());
    url
}

fn serve_and_stall(store: PathBuf) -> String {
    let listener = TcpListener::bind(ANY_PORT).unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let store = store.clone();
            thread::spawn(move || answer_up_to_half_the_big_file(&stream, &store));
        }
    });
    url
}

fn answer_up_to_half_the_big_file(mut stream: &TcpStream, store: &Path) -> io::Result<()> {
    let mut lines = BufReader::new(stream).lines().map_while(Result::ok);
    while let Some(request) = lines.next() {
        lines.find(String::is_empty);
        let body = fs::read(store.join(&request.split(' ').nth(1).unwrap()[1..]))?;
        let head = format!("HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n", body.len());
        let mut answer = head.as_bytes().chain(&body[..body.len().min(BIG_SIZE / 2)]);
        io::copy(&mut answer, &mut stream)?;
    }
    Ok(())
}

fn serve_securely(store: &Path, certificate: &Path) -> (Child, String) {
    let key = certificate.with_extension("key");
    let request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test \
        -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE -out";
    let mut make = Command::new("openssl");
    make.args(request.split(' ')).arg(certificate);
    run(make.arg("-keyout").arg(&key));

    let mut server = Command::new("openssl");
    server.args(["s_server", "-WWW", "-accept", ANY_PORT, "-cert"]);
    server.arg(certificate).arg("-key").arg(key);
    server.stdout(Stdio::piped()).stderr(Stdio::null());
    let mut server = server.current_dir(store).spawn().unwrap();
    let mut lines = BufReader::new(server.stdout.as_mut().unwrap()).lines();
    let address = lines.find_map(|it| Some(it.unwrap().strip_prefix("ACCEPT ")?.to_owned()));
    (server, format!("https://{}", address.unwrap()))
}
