//! Lists the files under `lua/lib` and `lua/service` by the names that they are asked for by.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo:rerun-if-changed=lua");
    for kind in ["lib", "service"] {
        let mut entries = Vec::new();
        list(&Path::new("lua").join(kind), "", &mut entries)?;
        entries.sort();
        let list = Path::new(&env::var("OUT_DIR")?).join(format!("{kind}.rs"));
        fs::write(list, format!("&[{}]", entries.concat()))?;
    }
    Ok(())
}

fn list(folder: &Path, prefix: &str, entries: &mut Vec<String>) -> Result<(), Box<dyn Error>> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let name = format!("{prefix}{stem}");
        if path.is_dir() {
            list(&path, &format!("{name}."), entries)?;
        } else if path.extension().is_some_and(|it| it == "lua") {
            let file = std::path::absolute(&path)?;
            // The quote sorts before any letter or dot, so entries sort as their names do.
            entries.push(format!("({name:?}, include_str!({file:?})),\n"));
        }
    }
    Ok(())
}
