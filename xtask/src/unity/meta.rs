//! Unity's `.meta` files. It ignores whatever lacks one in a package from git or a registry.

use super::target::{System, Target};
use super::{PACKAGE, names_under};
use anyhow::Result;
use std::fs;
use std::path::Path;

const GUID_BYTES: usize = 16;

/// Gives a `.meta` file to everything that has none. Unity fills in the default import settings.
pub fn complete(package: &Path) -> Result<()> {
    for name in names_under(package)? {
        if !package.join(format!("{name}.meta")).exists() {
            let is_folder = package.join(&name).is_dir();
            let settings = if is_folder { "folderAsset: yes\n" } else { "" };
            write(package, &name, settings)?;
        }
    }
    Ok(())
}

pub fn write(package: &Path, name: &str, settings: &str) -> Result<()> {
    // Projects refer to files by GUID, so every build must give a name the same one.
    let guid = blake3::hash(format!("{PACKAGE}/{name}").as_bytes()).to_hex();
    let guid = &guid[..2 * GUID_BYTES];
    let text = format!("fileFormatVersion: 2\nguid: {guid}\n{settings}");
    Ok(fs::write(package.join(format!("{name}.meta")), text)?)
}

/// The settings that keep a library to its own platform, and to the Editor that can load it.
pub fn plugin(target: &Target) -> String {
    let (player, editor) = match target.system {
        System::Linux => ("Standalone: Linux64", Some("Linux")),
        System::Windows => ("Standalone: Win64", Some("Windows")),
        System::MacOs => ("Standalone: OSXUniversal", Some("OSX")),
        System::Android => ("Android: Android", None),
        System::Ios => ("iPhone: iOS", None),
    };
    format!(
        include_str!("plugin.yaml"),
        player = player,
        cpu = target.cpu,
        in_editor = u8::from(editor.is_some()),
        editor = editor.unwrap_or("AnyOS"),
        editor_cpu = editor.map_or("AnyCPU", |_| target.cpu),
    )
}
