//! Installing and updating 100,000 files, beside `curl` and `tar` on one archive of the same files.

use super::patch::{Usage, measure};
use super::publish::noise;
use super::{Row, median, output};
use anyhow::{Context, Result};
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

const FILES: usize = 100_000;
/// The size of the release that a one-file update's work is compared with.
const FEW_FILES: usize = 1_000;
const FILES_PER_FOLDER: usize = 100;
const SMALLEST_FILE: usize = 200;
const LARGEST_FILE: usize = 4_000;
const LARGE_FILES: usize = 8;
const LARGE_FILE: usize = 128 << 20;
const ROUNDS: usize = 5;

const TIMES_TAR: f64 = 1.5;
const CHECK_BYTES: u64 = 1_000;
const MEMORY: u64 = 64 << 20;
/// A larger manifest costs a few more calls, such as for threads. Unchanged files must cost none.
const CALL_ALLOWANCE: f64 = 1.1;

/// A published folder, hosted on loopback.
struct Site<'a> {
    hotwick: &'a Path,
    host: Child,
    url: String,
    folder: tempfile::TempDir,
}

pub fn rows(hotwick: &Path) -> Result<Vec<Row>> {
    let many = Site::new(hotwick, (0..FILES).map(small_file))?;
    let few = Site::new(hotwick, (0..FEW_FILES).map(small_file))?;
    let (install, install_memory) = full_install(&many)?;
    let mut rows = vec![install, check(&many)?];

    let (calls, peer_calls) = (many.calls_of_an_edit()?, few.calls_of_an_edit()?);
    let (edit, peer_edit) = (many.time_an_edit()?, few.time_an_edit()?);
    let allowed = (peer_calls as f64 * CALL_ALLOWANCE) as usize;
    rows.push(Row {
        measure: "One-file update of 100,000 files".to_owned(),
        ours: format!("{calls} file calls, {:.2} s", edit.seconds),
        peer: format!(
            "of 1,000 files: {peer_calls} file calls, {:.2} s",
            peer_edit.seconds
        ),
        target: format!("at most {allowed} file calls"),
        met: calls <= allowed,
    });
    rows.push(memory(
        "Memory, full install of 100,000 files",
        install_memory,
    ));
    rows.push(memory(
        "Memory, one-file update of 100,000 files",
        edit.memory,
    ));
    drop((many, few));

    let large = (0..LARGE_FILES).map(|index| (name(index), bytes(index, LARGE_FILE)));
    let large = Site::new(hotwick, large)?;
    rows.push(memory(
        "Memory, full install of 1 GiB",
        large.update("install")?.memory,
    ));
    rows.push(memory(
        "Memory, patching a file of 128 MiB",
        large.time_an_edit()?.memory,
    ));
    Ok(rows)
}

fn full_install(site: &Site) -> Result<(Row, u64)> {
    // `host` serves only what is named like an object.
    let archive = format!("objects/00/{}", "0".repeat(62));
    fs::create_dir_all(site.path("store/objects/00"))?;
    site.run(
        "tar",
        &format!("--zstd --sort=name -cf store/{archive} -C data ."),
    )?;
    let (mut ours, mut peer, mut flushes, mut memory) = (Vec::new(), Vec::new(), Vec::new(), 0);
    for round in 0..ROUNDS {
        // Nothing is removed between rounds, because that slows down whoever creates files next.
        fs::create_dir(site.path(&format!("tar{round}")))?;
        let url = &site.url;
        let unpack =
            format!("set -o pipefail; curl -sSf {url}/{archive} | tar --zstd -xC tar{round}");
        site.run("sync", "-f .")?;
        let folder = site.folder.path();
        let untar = measure("bash".as_ref(), |it| {
            it.args(["-c", &unpack]).current_dir(folder)
        });
        peer.push(untar?.seconds);
        flushes.push(site.run("sync", "-f .")?.seconds);
        let usage = site.update(&format!("install{round}"))?;
        ours.push(usage.seconds);
        memory = memory.max(usage.memory);
    }
    let (ours, peer, flush) = (median(ours), median(peer), median(flushes));
    let row = Row {
        measure: "Full install of 100,000 files".to_owned(),
        ours: format!("{ours:.2} s, flushed to disk"),
        peer: format!("curl and tar {peer:.2} s, unflushed; flushing adds {flush:.2} s"),
        target: format!("at most {:.2} s", TIMES_TAR * peer),
        met: ours <= TIMES_TAR * peer,
    };
    Ok((row, memory))
}

fn check(site: &Site) -> Result<Row> {
    site.update("install")?;
    let seconds = site.update("install")?.seconds;
    let (trace, result) = site.traced_update("sendto,write,writev")?;
    let requests = trace.matches("\"GET /").count();
    let bytes = result["downloaded"]
        .as_u64()
        .context("`update` gave no size")?;
    Ok(Row {
        measure: "Up-to-date check of 100,000 files".to_owned(),
        ours: format!(
            "{requests} request, {bytes} bytes; {seconds:.2} s with a look at every file"
        ),
        peer: "none".to_owned(),
        target: format!("1 request, under {CHECK_BYTES} bytes"),
        met: requests == 1 && bytes < CHECK_BYTES,
    })
}

fn memory(measure: &str, bytes: u64) -> Row {
    Row {
        measure: measure.to_owned(),
        ours: format!("{:.1} MiB", bytes as f64 / f64::from(1 << 20)),
        peer: "none".to_owned(),
        target: format!("at most {} MiB", MEMORY >> 20),
        met: bytes <= MEMORY,
    }
}

impl<'a> Site<'a> {
    fn new(hotwick: &'a Path, files: impl Iterator<Item = (String, Vec<u8>)>) -> Result<Site<'a>> {
        let folder = tempfile::tempdir()?;
        fs::create_dir(folder.path().join("store"))?;
        let mut host = Command::new(hotwick);
        host.args(["host", "store", "--port", "0"])
            .current_dir(&folder);
        let mut site = Site {
            hotwick,
            host: host.stdout(Stdio::piped()).spawn()?,
            url: String::new(),
            folder,
        };
        let stdout = site.host.stdout.take().context("`host` has no output")?;
        site.url = BufReader::new(stdout)
            .lines()
            .next()
            .context("`host` failed")??;
        for (name, bytes) in files {
            let path = site.path(&name);
            fs::create_dir_all(path.parent().unwrap_or(&path))?;
            fs::write(path, bytes)?;
        }
        site.run(hotwick, "keygen key")?;
        site.publish()?;
        Ok(site)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn run(&self, program: impl AsRef<Path>, arguments: &str) -> Result<Usage> {
        measure(program.as_ref().as_os_str(), |command| {
            command.args(arguments.split(' ')).current_dir(&self.folder)
        })
    }

    fn publish(&self) -> Result<Usage> {
        self.run(self.hotwick, "publish --files data --to store --key key")
    }

    fn update_arguments(&self, install: &str) -> String {
        format!("update {} {install} --trust key.pub --json", self.url)
    }

    fn update(&self, install: &str) -> Result<Usage> {
        self.run(self.hotwick, &self.update_arguments(install))
    }

    /// The system calls of these kinds that an update makes, one to a line, and its result.
    fn traced_update(&self, calls: &str) -> Result<(String, serde_json::Value)> {
        let mut strace = Command::new("strace");
        strace.args([
            "-fqq",
            "-o",
            "trace",
            "-e",
            "status=successful,failed",
            "-e",
        ]);
        strace.arg(format!("trace={calls}")).arg(self.hotwick);
        strace.args(self.update_arguments("install").split(' '));
        let result = serde_json::from_str(&output(strace.current_dir(&self.folder))?)?;
        Ok((fs::read_to_string(self.path("trace"))?, result))
    }

    /// Leaves `install` one changed byte behind.
    fn edit(&self) -> Result<()> {
        self.update("install")?;
        let path = self.path(&name(0));
        let mut bytes = fs::read(&path)?;
        bytes[0] = bytes[0].wrapping_add(1);
        fs::write(path, bytes)?;
        self.publish()?;
        self.run("sync", "-f .").map(drop)
    }

    /// Counts the calls that name a file or list a folder, in the first update of a new install.
    fn calls_of_an_edit(&self) -> Result<usize> {
        self.edit()?;
        Ok(self.traced_update("%file,getdents64")?.0.lines().count())
    }

    fn time_an_edit(&self) -> Result<Usage> {
        self.edit()?;
        self.update("install")
    }
}

impl Drop for Site<'_> {
    fn drop(&mut self) {
        let _ = self.host.kill().and_then(|()| self.host.wait());
    }
}

fn name(index: usize) -> String {
    let folder = index / FILES_PER_FOLDER;
    format!(
        "data/pack{}/group{folder}/asset{index}.bin",
        folder / FILES_PER_FOLDER
    )
}

fn small_file(index: usize) -> (String, Vec<u8>) {
    let size = SMALLEST_FILE + noise(index, u32::MAX) as usize % (LARGEST_FILE - SMALLEST_FILE);
    (name(index), bytes(index, size))
}

/// Bytes that compress to about half their size.
fn bytes(seed: usize, size: usize) -> Vec<u8> {
    let words = (0..).map(|step| noise(seed, step) & 0x0f0f_0f0f);
    words.flat_map(u32::to_le_bytes).take(size).collect()
}
