//! The targets that a Unity plug-in can be built for.

use anyhow::{Context, Result};

pub struct Target {
    pub triple: &'static str,
    pub system: System,
    /// Unity's name for the processor.
    pub cpu: &'static str,
    /// Where its library goes under `Plugins`.
    pub folder: &'static str,
}

#[derive(Clone, Copy, PartialEq)]
pub enum System {
    Linux,
    Windows,
    MacOs,
    Android,
    Ios,
}

pub const ARCHIVE: &str = "libhotwick.a";

#[rustfmt::skip]
const TARGETS: &[Target] = &[
    target("x86_64-unknown-linux-gnu", System::Linux, "x86_64", "Linux/x86_64"),
    target("x86_64-pc-windows-msvc", System::Windows, "x86_64", "Windows/x86_64"),
    target("x86_64-apple-darwin", System::MacOs, "x86_64", "macOS/x86_64"),
    target("aarch64-apple-darwin", System::MacOs, "ARM64", "macOS/arm64"),
    target("aarch64-linux-android", System::Android, "ARM64", "Android/arm64-v8a"),
    target("armv7-linux-androideabi", System::Android, "ARMv7", "Android/armeabi-v7a"),
    target("x86_64-linux-android", System::Android, "X86_64", "Android/x86_64"),
    target("aarch64-apple-ios", System::Ios, "ARM64", "iOS"),
];

impl Target {
    pub fn find(triple: &str) -> Result<&'static Target> {
        let found = TARGETS.iter().find(|it| it.triple == triple);
        found.with_context(|| {
            let known: Vec<_> = TARGETS.iter().map(|it| it.triple).collect();
            format!("{triple} is not one of {}", known.join(", "))
        })
    }
}

impl System {
    /// The library that Unity loads or links.
    pub fn plugin(self) -> &'static str {
        self.shared().unwrap_or(ARCHIVE)
    }

    pub fn shared(self) -> Option<&'static str> {
        match self {
            System::Linux | System::Android => Some("libhotwick.so"),
            System::Windows => Some("hotwick.dll"),
            System::MacOs => Some("libhotwick.dylib"),
            System::Ios => None,
        }
    }

    /// Unity links no static library on the other two, and Microsoft's linker cannot seal one.
    pub fn has_static(self) -> bool {
        !matches!(self, System::Windows | System::Android)
    }
}

const fn target(
    triple: &'static str,
    system: System,
    cpu: &'static str,
    folder: &'static str,
) -> Target {
    Target {
        triple,
        system,
        cpu,
        folder,
    }
}
