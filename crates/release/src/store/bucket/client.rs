//! The few S3 requests that a store needs, each signed and tried until it has an answer.

use super::{BucketAccess, CONNECTIONS};
use crate::error::{Error, Result};
use crate::store::Stat;
use rusty_s3::{Method, UrlStyle};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::time::{Duration, SystemTime};
use ureq::http::{Request, StatusCode, header::ETAG};

pub struct Client {
    bucket: rusty_s3::Bucket,
    /// Empty, or ending in `/`.
    prefix: String,
    access: BucketAccess,
    agent: ureq::Agent,
}

/// A small file, and the tag that a conditional write names it by.
pub struct Tagged {
    pub bytes: Vec<u8>,
    pub tag: String,
}

/// One request. Its query and headers are each in order of name, as signing needs.
struct Call<'a> {
    method: Method,
    key: &'a str,
    query: &'a [(&'a str, &'a str)],
    headers: &'a [(&'a str, &'a str)],
    body: Body<'a>,
}

enum Body<'a> {
    None,
    Bytes(&'a [u8]),
    File(&'a Path),
}

type Response = ureq::http::Response<ureq::Body>;

const TRIES: u32 = 6;
/// Doubled after each try.
const FIRST_PAUSE: Duration = Duration::from_millis(200);
/// How long the service may stay silent.
const PATIENCE: Duration = Duration::from_secs(30);
const SIGNATURE_SECONDS: u64 = 15 * 60;
const MAX_XML: u64 = 8 << 20;

impl Client {
    pub fn new(address: &str, access: &BucketAccess) -> Result<Client> {
        let declined = |why: &str| Error::declined(format_args!("use {address}"), why);
        let path = address.strip_prefix("s3://").unwrap_or_default();
        let parts: Vec<&str> = path.trim_end_matches('/').split('/').collect();
        let is_plain = |part: &&str| {
            let allowed = |letter: char| letter.is_ascii_alphanumeric() || "-_.".contains(letter);
            part.chars().all(allowed) && !part.trim_matches('.').is_empty()
        };
        if !parts.iter().all(is_plain) {
            let why = "write s3://BUCKET/PREFIX with letters, digits, `-`, `_`, `.` and `/`";
            return Err(declined(why));
        }
        // Amazon's certificates do not cover a bucket with a dot in its name.
        let style = match access.endpoint.is_some() || parts[0].contains('.') {
            true => UrlStyle::Path,
            false => UrlStyle::VirtualHost,
        };
        let amazon = || format!("https://s3.{}.amazonaws.com", access.region);
        let endpoint = access.endpoint.clone().unwrap_or_else(amazon).parse().ok();
        let (name, region) = (parts[0].to_owned(), access.region.clone());
        let bucket = endpoint.and_then(|url| rusty_s3::Bucket::new(url, style, name, region).ok());
        let config = ureq::Agent::config_builder()
            .tls_config(crate::source::tls(None))
            .http_status_as_error(false)
            .max_redirects(0)
            .max_idle_connections_per_host(CONNECTIONS)
            .timeout_connect(Some(PATIENCE))
            .timeout_per_read(Some(PATIENCE))
            .timeout_per_write(Some(PATIENCE));
        Ok(Client {
            bucket: bucket.ok_or_else(|| declined("its endpoint is not an http(s):// address"))?,
            prefix: parts[1..].iter().flat_map(|part| [part, "/"]).collect(),
            access: access.clone(),
            agent: config.build().new_agent(),
        })
    }

    pub fn place(&self, name: &str) -> String {
        format!("s3://{}/{}", self.bucket.name(), self.key(name))
    }

    /// No more than the first `limit` bytes of a file.
    pub fn get(&self, name: &str, limit: u64) -> Result<Option<Tagged>> {
        self.call(name, Call::new(Method::Get, &self.key(name)), |response| {
            let (tag, bytes) = (tag_of(&response), bytes_of(response, limit)?);
            Ok(Tagged { bytes, tag })
        })
    }

    /// Says whether the file was there.
    pub fn download(&self, name: &str, to: &Path) -> Result<bool> {
        let copied = self.call(name, Call::new(Method::Get, &self.key(name)), |response| {
            io::copy(
                &mut response.into_body().into_reader(),
                &mut File::create(to)?,
            )
        });
        Ok(copied?.is_some())
    }

    /// Adds a file that never changes.
    pub fn upload(&self, name: &str, from: &Path) -> Result<()> {
        let key = &self.key(name);
        let call = Call {
            headers: &[("cache-control", "public, max-age=31536000, immutable")],
            body: Body::File(from),
            ..Call::new(Method::Put, key)
        };
        let stored = self.call(name, call, |_| Ok(()))?;
        stored.ok_or_else(|| self.failed(name, "the service did not take it"))
    }

    /// Writes a file only if it has this tag, or with none, only if it is absent. Gives its new tag.
    pub fn replace(&self, name: &str, tag: Option<&str>, bytes: &[u8]) -> Result<Option<String>> {
        let condition = tag.map_or(("if-none-match", "*"), |tag| ("if-match", tag));
        let key = &self.key(name);
        let call = Call {
            headers: &[("cache-control", "no-cache"), condition],
            body: Body::Bytes(bytes),
            ..Call::new(Method::Put, key)
        };
        if let Some(tag) = self.call(name, call, |response| Ok(tag_of(&response)))? {
            return Ok(Some(tag));
        }
        // A try whose answer was lost may have worked, and have made the next one fail.
        let found = self.get(name, bytes.len() as u64 + 1)?;
        Ok(found.filter(|it| it.bytes == bytes).map(|it| it.tag))
    }

    pub fn delete(&self, name: &str) -> Result<()> {
        let key = &self.key(name);
        (self.call(name, Call::new(Method::Delete, key), |_| Ok(()))).map(drop)
    }

    /// Every file whose name starts with `start`.
    pub fn starting_with(&self, start: &str) -> Result<Vec<(String, Stat)>> {
        let (prefix, mut files, mut token) = (self.key(start), Vec::new(), None::<String>);
        loop {
            let resume = token.as_deref().map(|it| ("continuation-token", it));
            let query = [("list-type", "2"), ("prefix", prefix.as_str())];
            let query: Vec<_> = resume.into_iter().chain(query).collect();
            let call = Call {
                query: &query,
                ..Call::new(Method::Get, "")
            };
            let page = self.call(start, call, |response| bytes_of(response, MAX_XML))?;
            let next = page.and_then(|page| self.read_page(&page, &mut files));
            token = next.ok_or_else(|| self.failed(start, "the answer is not an S3 listing"))?;
            if token.is_none() {
                return Ok(files);
            }
        }
    }

    /// Adds a page's files, and gives the token for the next page if there is one.
    fn read_page(&self, page: &[u8], files: &mut Vec<(String, Stat)>) -> Option<Option<String>> {
        let document = roxmltree::Document::parse(str::from_utf8(page).ok()?).ok()?;
        let root = document.root_element();
        for file in root.children().filter(|it| it.has_tag_name("Contents")) {
            let modified: jiff::Timestamp = text_of(file, "LastModified")?.parse().ok()?;
            let stat = Stat {
                size: text_of(file, "Size")?.parse().ok()?,
                modified: SystemTime::try_from(modified).ok()?,
            };
            let name = text_of(file, "Key")?.strip_prefix(&self.prefix)?;
            files.push((name.to_owned(), stat));
        }
        match text_of(root, "IsTruncated")?.parse().ok()? {
            true => Some(Some(text_of(root, "NextContinuationToken")?.to_owned())),
            false => Some(None),
        }
    }

    /// `None` if the file is absent, or the call's condition does not hold.
    fn call<T>(
        &self,
        name: &str,
        call: Call,
        read: impl Fn(Response) -> io::Result<T>,
    ) -> Result<Option<T>> {
        let mut cause = String::new();
        for tries in 0..TRIES {
            if tries > 0 {
                std::thread::sleep(FIRST_PAUSE * (1 << (tries - 1)));
            }
            let response = match self.send(&call) {
                Ok(response) => response,
                Err(error) => {
                    cause = error.to_string();
                    continue;
                }
            };
            let status = response.status();
            if status.is_success() {
                match read(response) {
                    Ok(result) => return Ok(Some(result)),
                    Err(error) => cause = error.to_string(),
                }
                continue;
            }
            let (code, message) = complaint(response).unwrap_or_default();
            cause = format!("{status} {code} {message}").trim_end().to_owned();
            match status {
                StatusCode::NOT_FOUND if code != "NoSuchBucket" => return Ok(None),
                StatusCode::PRECONDITION_FAILED => return Ok(None),
                // A conflict is two conditional writes at the same moment.
                StatusCode::CONFLICT | StatusCode::TOO_MANY_REQUESTS => {}
                _ if status.is_server_error() && status != StatusCode::NOT_IMPLEMENTED => {}
                _ => break,
            }
        }
        Err(self.failed(name, &cause))
    }

    fn send(&self, call: &Call) -> Result<Response, ureq::Error> {
        let url = rusty_s3::signing::sign(
            &jiff::Timestamp::now(),
            call.method,
            self.bucket.object_url(call.key),
            &self.access.key_id,
            &self.access.secret,
            self.access.session_token.as_deref(),
            self.bucket.region(),
            SIGNATURE_SECONDS,
            call.query.iter().copied(),
            call.headers.iter().copied(),
        );
        let request = Request::builder().method(call.method.to_str());
        let headers = call.headers.iter();
        let request = headers.fold(request.uri(url.as_str()), |it, (a, b)| it.header(*a, *b));
        match call.body {
            Body::None => self.agent.run(request.body(())?),
            Body::Bytes(bytes) => self.agent.run(request.body(bytes)?),
            Body::File(path) => self.agent.run(request.body(File::open(path)?)?),
        }
    }

    fn key(&self, name: &str) -> String {
        format!("{}{name}", self.prefix)
    }

    fn failed(&self, name: &str, cause: &str) -> Error {
        let why = format!("{cause}; check the bucket's name, endpoint, region and keys");
        Error::declined(format_args!("use {}", self.place(name)), why)
    }
}

impl<'a> Call<'a> {
    fn new(method: Method, key: &'a str) -> Call<'a> {
        Call {
            method,
            key,
            query: &[],
            headers: &[],
            body: Body::None,
        }
    }
}

fn tag_of(response: &Response) -> String {
    let tag = response.headers().get(ETAG).and_then(|it| it.to_str().ok());
    tag.unwrap_or_default().to_owned()
}

fn bytes_of(response: Response, limit: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    (response.into_body().into_reader().take(limit)).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The code and the message of an S3 error.
fn complaint(response: Response) -> Option<(String, String)> {
    let text = String::from_utf8(bytes_of(response, MAX_XML).ok()?).ok()?;
    let document = roxmltree::Document::parse(&text).ok()?;
    let part = |name| text_of(document.root_element(), name).unwrap_or_default();
    let message = part("Message").trim_end_matches('.');
    Some((part("Code").to_owned(), message.to_owned()))
}

fn text_of<'a>(node: roxmltree::Node<'a, '_>, child: &str) -> Option<&'a str> {
    node.children().find(|it| it.has_tag_name(child))?.text()
}
