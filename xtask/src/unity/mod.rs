//! `cargo xtask unity`: the updater as a C library, and the Unity package around it.

mod calls;
pub mod header;
mod library;
mod meta;
mod target;

use crate::bench::workspace;
use anyhow::{Context, Result};
use std::fs;
use std::path::{Path, PathBuf};
use target::Target;

#[derive(clap::Args)]
pub struct Args {
    /// A Rust target, such as aarch64-linux-android; may be repeated [default: this machine's]
    #[arg(long)]
    target: Vec<String>,
    /// Where to put `c` and the package. Libraries built there for other targets stay
    #[arg(long, short, value_name = "DIR", default_value = "target/unity")]
    out: PathBuf,
}

const PACKAGE: &str = "com.hotwick.updater";
/// What the package takes from elsewhere in the workspace.
const BORROWED: [(&str, &str); 3] = [
    ("docs/unity.md", "Documentation~/unity.md"),
    ("LICENSE-MIT", "Documentation~/LICENSE-MIT"),
    ("LICENSE-APACHE", "Documentation~/LICENSE-APACHE"),
];

pub fn run(mut args: Args) -> Result<()> {
    if args.target.is_empty() {
        args.target.push(library::rustc_print("host-tuple")?);
    }
    let targets = args.target.iter().map(|it| Target::find(it));
    let (c, package) = (args.out.join("c"), args.out.join(PACKAGE));
    for target in targets.collect::<Result<Vec<_>>>()? {
        let plugin = library::build(target, &c.join(target.triple))?;
        let name = format!("Plugins/{}/{}", target.folder, target.system.plugin());
        copy(&plugin, &package.join(&name))?;
        meta::write(&package, &name, &meta::plugin(target))?;
    }
    copy(&workspace().join(header::HEADER), &c.join("hotwick.h"))?;

    // A source file that an earlier version had would still be compiled.
    if package.join("Runtime").exists() {
        fs::remove_dir_all(package.join("Runtime"))?;
    }
    let sources = workspace().join("unity/package");
    for name in names_under(&sources)? {
        if sources.join(&name).is_file() {
            copy(&sources.join(&name), &package.join(&name))?;
        }
    }
    for (from, to) in BORROWED {
        copy(&workspace().join(from), &package.join(to))?;
    }
    meta::complete(&package)?;
    println!("{}\n{}", c.display(), package.display());
    Ok(())
}

fn copy(from: &Path, to: &Path) -> Result<()> {
    let copied = (to.parent().map_or(Ok(()), fs::create_dir_all)).and_then(|()| fs::copy(from, to));
    (copied.map(drop))
        .with_context(|| format!("cannot copy {} to {}", from.display(), to.display()))
}

/// The files and folders that Unity would see, with `/` between the parts of a name.
fn names_under(folder: &Path) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.starts_with('.') || name.ends_with('~') || name.ends_with(".meta") {
            continue;
        }
        if entry.path().is_dir() {
            let inside = names_under(&entry.path())?;
            names.extend(inside.iter().map(|it| format!("{name}/{it}")));
        }
        names.push(name);
    }
    Ok(names)
}
