//! `scripts/package`, given the first bytes of a program for each target.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::support::{Home, Run, provided};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const REPOSITORY: &str = "https://example.com/owner/name";

/// Each target, its npm package, and how its programs begin.
pub const TARGETS: [(&str, &str, &[u8]); 5] = [
    (
        "x86_64-unknown-linux-musl",
        "linux-x64",
        b"\x7fELF..............\x3e\0",
    ),
    (
        "aarch64-unknown-linux-musl",
        "linux-arm64",
        b"\x7fELF..............\xb7\0",
    ),
    (
        "x86_64-apple-darwin",
        "darwin-x64",
        b"\xcf\xfa\xed\xfe\x07\0\0\x01",
    ),
    (
        "aarch64-apple-darwin",
        "darwin-arm64",
        b"\xcf\xfa\xed\xfe\x0c\0\0\x01",
    ),
    ("x86_64-pc-windows-msvc", "win32-x64", b"MZ"),
];

/// `TARGET=PROGRAM` for each target.
pub fn stand_ins(home: &Home) -> Vec<String> {
    let stand_in = |(target, _, header)| {
        home.write(target, header);
        format!("{target}={}", home.path(target).display())
    };
    TARGETS.map(stand_in).into()
}

/// Packs into the home's `dist`.
pub fn pack(home: &Home, programs: &[String], flags: &[&str]) -> Run {
    let mut python = home.program(provided("JUSTASKME_TEST_PYTHON"));
    python.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/package"));
    python.arg("--out").arg(home.path("dist"));
    Run::of(python.args(programs).args(flags))
}

fn packed(flags: &[&str]) -> Home {
    let home = Home::new();
    pack(&home, &stand_ins(&home), flags).succeeds();
    home
}

fn unpack(home: &Home, name: &str) -> PathBuf {
    let tool = match name.ends_with("gz") {
        true => "tarfile",
        false => "zipfile",
    };
    let mut python = home.program(provided("JUSTASKME_TEST_PYTHON"));
    python.args(["-m", tool, "--extract"]);
    Run::of(
        python
            .arg(home.path("dist").join(name))
            .arg(home.outside(name)),
    )
    .succeeds();
    home.outside(name)
}

fn manifest(package: &Path) -> Value {
    serde_json::from_slice(&fs::read(package.join("package/package.json")).unwrap()).unwrap()
}

fn sha256(home: &Home, name: &str) -> String {
    let digest = Sha256::digest(fs::read(home.path("dist").join(name)).unwrap());
    String::from_iter(digest.iter().map(|byte| format!("{byte:02x}")))
}

#[test]
#[ignore = "needs Python; run scripts/test"]
fn each_program_is_in_its_own_archive_and_npm_package_and_no_package_has_a_script() {
    let home = packed(&[]);
    let launcher = manifest(&unpack(&home, &format!("justaskme-{VERSION}.tgz")));
    assert_eq!(launcher["scripts"], Value::Null);
    for (target, platform, bytes) in TARGETS {
        let (ending, program, script) = match platform {
            "win32-x64" => ("zip", "justaskme.exe", "scripts/Install.cmd"),
            _ => ("tar.gz", "justaskme", "scripts/install.sh"),
        };
        let folder = format!("justaskme-{VERSION}-{target}");
        let archive = unpack(&home, &format!("{folder}.{ending}")).join(folder);
        assert_eq!(fs::read(archive.join(program)).unwrap(), bytes);
        let texts = ["README.zh.md", "CHANGELOG.md", "LICENSE", "docs/hosts.md"];
        for file in texts.into_iter().chain([script]) {
            assert!(archive.join(file).is_file(), "{target} lacks {file}");
        }

        let name = format!("justaskme-{platform}");
        assert_eq!(launcher["optionalDependencies"][&name], VERSION);
        let package = unpack(&home, &format!("{name}-{VERSION}.tgz"));
        assert_eq!(
            fs::read(package.join("package").join(program)).unwrap(),
            bytes
        );
        let (manifest, (system, processor)) =
            (manifest(&package), platform.split_once('-').unwrap());
        assert_eq!(
            json!([manifest["os"], manifest["cpu"][0], manifest["scripts"]]),
            json!([[system], processor, null])
        );
    }
}

#[test]
#[ignore = "needs Python; run scripts/test"]
fn the_formula_the_manifest_and_the_checksums_name_the_files_that_were_made() {
    let home = packed(&["--repository", REPOSITORY]);
    let downloads = format!("{REPOSITORY}/releases/download/v{VERSION}");
    let formula = home.read("dist/justaskme.rb");
    let formula = Vec::from_iter(formula.split_whitespace()).join(" ");
    for (target, platform, _) in &TARGETS[..4] {
        let name = format!("justaskme-{VERSION}-{target}.tar.gz");
        let processor = if platform.ends_with("x64") {
            "intel"
        } else {
            "arm"
        };
        let hash = sha256(&home, &name);
        let block = format!(r#"on_{processor} do url "{downloads}/{name}" sha256 "{hash}" end"#);
        let (macos, linux) = formula.split_once("on_linux").unwrap();
        let part = if platform.starts_with("linux") {
            linux
        } else {
            macos
        };
        assert!(part.contains(&block), "{block} is not in {part}");
    }

    let folder = format!("justaskme-{VERSION}-x86_64-pc-windows-msvc");
    let manifest: Value = serde_json::from_str(&home.read("dist/justaskme.json")).unwrap();
    let (url, hash) = (
        format!("{downloads}/{folder}.zip"),
        sha256(&home, &format!("{folder}.zip")),
    );
    assert_eq!(
        manifest["architecture"]["64bit"],
        json!({"url": url, "hash": hash, "extract_dir": folder})
    );

    let sums = home.read("dist/SHA256SUMS");
    assert_eq!(sums.lines().count(), 3 * TARGETS.len() + 3);
    for (hash, name) in sums.lines().map(|line| line.split_once("  ").unwrap()) {
        assert_eq!(hash, sha256(&home, name));
    }
}

#[test]
#[ignore = "needs Python; run scripts/test"]
fn a_release_candidate_is_spelled_as_each_registry_wants() {
    let home = packed(&["--version", "1.2.3-rc.4"]);
    for name in ["1.2.3-rc.4.tgz", "1.2.3rc4-py3-none-macosx_11_0_arm64.whl"] {
        assert!(home.path(&format!("dist/justaskme-{name}")).is_file());
    }
}

#[test]
#[ignore = "needs Python; run scripts/test"]
fn a_mistake_is_named_before_anything_is_written() {
    let home = Home::new();
    let all = stand_ins(&home);
    let swapped = all[0].replacen("x86_64", "aarch64", 1);
    for (programs, flags, cause) in [
        (&[swapped][..], &[][..], "is not a program for aarch64"),
        (&[all[0].clone() + "x"], &[], "cannot read"),
        (&["riscv=x".into()], &[], "one of x86_64"),
        (&[all[0].clone(), all[0].clone()], &[], "twice"),
        (
            &all[..4],
            &["--repository", REPOSITORY],
            "Add x86_64-pc-windows",
        ),
        (&all, &["--repository", "https://a/b/\"c"], "is not like"),
        (&all, &["--version", "v1"], "is not like"),
    ] {
        pack(&home, programs, flags).exits(2).says(cause);
        assert!(!home.path("dist").exists());
    }
    home.write("dist/mine", "");
    pack(&home, &all, &[]).exits(2).says("not an empty folder");
    assert_eq!(fs::read_dir(home.path("dist")).unwrap().count(), 1);
}
