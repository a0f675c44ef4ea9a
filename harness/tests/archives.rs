//! Toolchain archives and bundles, sound and otherwise.

use std::fs;
use std::path::Path;

use sha2::{Digest, Sha256};
use tar::EntryType;

use crate::machine::{Machine, compiler_in, fails_saying, succeeds};

fn pack(machine: &Machine) -> String {
    let archive = machine.path("mon é.tar.xz").to_str().unwrap().to_owned();
    succeeds(&mut machine.cdp(&["toolchain", "pack", "-o", &archive]));
    archive
}

/// Writes an archive and its checksum. For a link, the text is its target.
fn forge(machine: &Machine, entries: &[(&str, EntryType, &str)]) {
    let mut tar = tar::Builder::new(Vec::new());
    for (name, kind, text) in entries {
        let mut header = tar::Header::new_old();
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.set_entry_type(*kind);
        header.set_mode(0o644);
        let content = if kind.is_file() { text } else { "" };
        header.set_size(content.len() as u64);
        if !kind.is_file() {
            header.set_link_name_literal(text).unwrap();
        }
        header.set_cksum();
        tar.append(&header, content.as_bytes()).unwrap();
    }
    let bytes = liblzma::encode_all(&tar.into_inner().unwrap()[..], 0).unwrap();
    machine.write("forged.sha256", hex::encode(Sha256::digest(&bytes)));
    machine.write("forged", bytes);
}

#[test]
fn a_packed_toolchain_installs_on_another_machine_with_no_build() {
    let (builder, other) = (Machine::new(), Machine::new());
    let archive = pack(&builder);
    let mut check = std::process::Command::new("sha256sum");
    succeeds(
        check
            .arg("-c")
            .arg(format!("{archive}.sha256"))
            .current_dir(builder.path("")),
    );

    for _ in 0..2 {
        succeeds(&mut other.cdp(&["toolchain", "install", &archive]));
    }
    succeeds(&mut other.cdp(&["toolchain", "install", &archive, "--prefix", "../own"]));
    drop(builder);
    for prefix in [other.prefix(), other.path("own")] {
        assert_eq!(compiler_in(&prefix), "patched\n");
        assert!(prefix.join("cuda/bin/ptxas").exists());
    }
    assert_eq!(other.runs_of("ninja"), 0);
}

#[test]
fn a_damaged_archive_or_one_of_other_patches_is_refused() {
    let (builder, other) = (Machine::new(), Machine::new());
    let archive = pack(&builder);
    let install = || other.cdp(&["toolchain", "install", &archive]);
    other.patch("stock", "different");
    fails_saying(&mut install(), &["other patches", "--prefix"]);
    assert_eq!(compiler_in(&other.prefix()), "different\n");
    fails_saying(&mut install(), &["other patches"]);

    fs::write(&archive, &fs::read(&archive).unwrap()[1..]).unwrap();
    fails_saying(&mut install(), &["does not match its checksum", "again"]);
    fs::remove_file(format!("{archive}.sha256")).unwrap();
    fails_saying(&mut install(), &["needs the checksum file"]);
}

/// Every later release must install this.
#[test]
fn toolchain_format_1_installs() {
    let machine = Machine::new();
    let manifest = r#"{"format": 1, "version": "0.2.0", "content": "0123456789abcdef"}"#;
    forge(
        &machine,
        &[
            ("clang-cdp/manifest.json", EntryType::Regular, manifest),
            ("clang-cdp/bin/clang", EntryType::Regular, "old"),
            ("clang-cdp/bin/clang++", EntryType::Symlink, "clang"),
            ("clang-cdp/lib/a", EntryType::Regular, ""),
            ("clang-cdp/share/a", EntryType::Regular, ""),
        ],
    );
    succeeds(&mut machine.cdp(&["toolchain", "install", "../forged", "--prefix", "../own"]));
    assert_eq!(compiler_in(&machine.path("own")), "old");
}

#[test]
fn a_foreign_bundle_is_refused_and_unpacks_nothing_outside_its_folder() {
    let machine = Machine::new();
    let temporary = machine.write("tmp/inner/kept", "").with_file_name("");
    let file = |name| (name, EntryType::Regular, "text");
    for entries in [
        &[file("other/escaped")][..],
        &[file("cdp-bundle/../../escaped")],
        &[
            ("cdp-bundle/up", EntryType::Symlink, "../.."),
            file("cdp-bundle/up/escaped"),
        ],
        &[("cdp-bundle/escaped", EntryType::Link, "../kept")],
    ] {
        forge(&machine, entries);
        let mut replay = machine.cdp(&["replay", "--bundle", "../forged", "test"]);
        fails_saying(
            replay.env("TMPDIR", &temporary),
            &["not a usable bundle", "is outside"],
        );
        let count = |dir: &Path| fs::read_dir(dir).unwrap().count();
        assert_eq!((count(&temporary), count(&machine.path("tmp"))), (1, 1));
    }
}
