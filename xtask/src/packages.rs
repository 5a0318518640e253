//! Installs the system libraries that are missing, on Debian and its relatives.

use crate::Result;
use crate::cargo::succeed;
use std::process::Command;

/// What the plugins for sound and gamepads are linked with.
pub const TO_BUILD: &[&str] = &["pkg-config", "libasound2-dev", "libudev-dev"];

/// A window, and a Vulkan driver that works with or without a graphics card.
pub const TO_RUN: &[&str] = &[
    "libvulkan1",
    "mesa-vulkan-drivers",
    "libx11-xcb1",
    "libxcursor1",
    "libxi6",
    "libxrandr2",
    "libxkbcommon-x11-0",
    "libfontconfig1",
    "libegl1",
    "libgl1-mesa-dri",
];

/// A display for the test of the real window, and a hand to drive it.
pub const TO_TEST: &[&str] = &["xvfb", "xdotool"];

fn printed(command: &mut Command) -> std::io::Result<String> {
    Ok(String::from_utf8_lossy(&command.output()?.stdout).into_owned())
}

pub fn install(packages: &[&str]) -> Result {
    let Ok(statuses) =
        printed(Command::new("dpkg-query").args(["-W", "-f=${Package} ${db:Status-Status}\n"]).args(packages))
    else {
        if cfg!(target_os = "linux") {
            eprintln!("this is not Debian; if something is missing, install your system's {}", packages.join(", "));
        }
        return Ok(());
    };
    let installed: Vec<&str> = statuses.lines().filter_map(|line| line.strip_suffix(" installed")).collect();
    let missing: Vec<&str> = packages.iter().copied().filter(|package| !installed.contains(package)).collect();
    if missing.is_empty() {
        return Ok(());
    }
    let root = printed(Command::new("id").arg("-u"))?.trim() == "0";
    eprintln!("installing the missing system packages{}: {}", if root { "" } else { " with sudo" }, missing.join(" "));
    let apt = || {
        let mut apt = Command::new(if root { "env" } else { "sudo" });
        apt.args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "-q"]).stdout(std::io::stderr());
        apt
    };
    succeed(apt().arg("update"))?;
    succeed(apt().args(["install", "--yes", "--no-install-recommends"]).args(missing))
}
