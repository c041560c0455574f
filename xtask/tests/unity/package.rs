//! The package's layout, and the generated files.

use crate::*;
use std::collections::HashSet;

#[test]
fn the_header_and_the_csharp_declarations_are_current() {
    run(xtask().args(["header", "--check"]));
}

#[test]
fn everything_that_unity_sees_has_a_guid_of_its_own() {
    let mut guids = HashSet::new();
    let mut paths = list(&package());
    while let Some(path) = paths.pop() {
        let name = path.to_str().unwrap();
        if let Some(described) = name.strip_suffix(".meta") {
            assert!(Path::new(described).exists(), "{name}");
        } else if !name.ends_with('~') {
            let meta = fs::read_to_string(format!("{name}.meta")).expect(name);
            let guid = meta.lines().find_map(|it| it.strip_prefix("guid: "));
            let guid = guid.unwrap().to_owned();
            assert!(guid.len() == 32 && u128::from_str_radix(&guid, 16).is_ok());
            assert!(guids.insert(guid), "{name}");
            assert_eq!(meta.contains("folderAsset: yes"), path.is_dir(), "{name}");
            if path.is_dir() {
                paths.extend(list(&path));
            }
        }
    }
    // A project's own assemblies refer to this one by its GUID, which therefore must never change.
    let assembly = fs::read_to_string(package().join("Runtime/Hotwick.Updater.asmdef.meta"));
    assert_eq!(
        assembly.unwrap().lines().nth(1),
        Some("guid: 8251eed3d0b9ac17bdf05d0f737fd61d")
    );
}

#[test]
fn the_manifests_name_the_package_and_its_plug_in_keeps_to_its_platform() {
    let read = |name| fs::read_to_string(package().join(name)).unwrap();
    let json = |name| serde_json::from_str::<serde_json::Value>(&read(name)).unwrap();
    assert!(package().ends_with(json("package.json")["name"].as_str().unwrap()));
    assert_eq!(json("package.json")["version"], env!("CARGO_PKG_VERSION"));
    let assembly = json("Runtime/Hotwick.Updater.asmdef");
    assert_eq!(assembly["name"], "Hotwick.Updater");

    let settings = read("Plugins/Linux/x86_64/libhotwick.so.meta");
    let settings = settings.split_whitespace().collect::<Vec<_>>().join(" ");
    for part in [
        "Any: second: enabled: 0",
        "Editor: Editor second: enabled: 1",
        "OS: Linux",
        "Standalone: Linux64 second: enabled: 1 settings: CPU: x86_64",
    ] {
        assert!(settings.contains(part), "{settings}");
    }
}

#[test]
fn an_unknown_target_is_answered_with_the_known_ones() {
    let output = xtask().args(["unity", "--target", "ios"]).output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(!output.status.success() && message.contains("aarch64-apple-ios"));
}
