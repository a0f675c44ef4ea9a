//! The real apt, on a mirror that is absent, out of step or corrupt.

use std::net::TcpListener;
use std::process::Command;

use sha2::{Digest, Sha256};

use crate::llvm_packages::LLVM_PACKAGES;
use crate::machine::{Machine, fails_saying, succeeds};

fn codename() -> String {
    let script = ". /etc/os-release; printf $VERSION_CODENAME";
    succeeds(Command::new("sh").args(["-c", script]))
}

/// A build whose only source of packages is `uri`.
fn build_from(machine: &Machine, uri: &str) -> Command {
    machine.write(
        "apt/sources.list",
        format!("deb {uri} {} main\n", codename()),
    );
    let settings = format!(
        r#"Dir::Etc "{}"; Acquire::Retries "0"; Acquire::AllowInsecureRepositories "true";
           APT::Get::AllowUnauthenticated "true";"#,
        machine.path("apt").display()
    );
    let mut command = machine.cdp(&["toolchain", "build"]);
    command.env_remove("CDP_SOURCE");
    command.env("APT_CONFIG", machine.write("apt.conf", settings));
    command
}

/// A mirror of LLVM 22.1.1, whose source package is of `source_version` and is not as its index says.
fn build_from_mirror(machine: &Machine, source_version: &str) -> Command {
    let main = format!("mirror/dists/{}/main", codename());
    let binary = |name| {
        format!("Package: {name}\nVersion: 1:22.1.1\nArchitecture: all\nFilename: a\nSize: 1\n\n")
    };
    let binaries: String = LLVM_PACKAGES.iter().map(binary).collect();
    for architecture in ["amd64", "all"] {
        machine.write(&format!("{main}/binary-{architecture}/Packages"), &binaries);
    }
    let sum = hex::encode(Sha256::digest("sound"));
    machine.write("mirror/pool/llvm.orig.tar.xz", "wrong");
    machine.write(
        &format!("{main}/source/Sources"),
        format!(
            "Package: llvm-toolchain-22\nBinary: clang-22\nVersion: {source_version}\n\
             Directory: pool\nChecksums-Sha256:\n {sum} 5 llvm.orig.tar.xz\n"
        ),
    );
    let path = machine.path("mirror").display().to_string();
    build_from(machine, &format!("copy:{}", path.replace(' ', "%20")))
}

#[test]
fn no_network_is_named_with_a_way_round_it() {
    let closed = TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap();
    let machine = Machine::new();
    let parts = ["cannot be reached", "cdp toolchain install"];
    fails_saying(
        &mut build_from(&machine, &format!("http://{closed}")),
        &parts,
    );
}

#[test]
fn source_and_binary_packages_of_different_versions_are_refused() {
    let parts = ["not all of version 1:22.1.1", "try later"];
    fails_saying(&mut build_from_mirror(&Machine::new(), "1:22.1.2"), &parts);
}

#[test]
fn a_corrupt_download_is_named() {
    let parts = [
        "llvm.orig.tar.xz",
        "a download was corrupt",
        "run this again",
    ];
    fails_saying(&mut build_from_mirror(&Machine::new(), "1:22.1.1"), &parts);
}
