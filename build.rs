use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

const FUNCTION_ORDER: &str = "link/start-up.ld";

fn main() {
    // Cargo does not see what `include_dir!` reads, and would keep a build with the old skills.
    println!("cargo::rerun-if-changed=skills");

    let is = |name, value| env::var(name).is_ok_and(|it| it == value);
    if is("CARGO_CFG_TARGET_OS", "linux") && is("PROFILE", "release") {
        println!("cargo::rerun-if-changed={FUNCTION_ORDER}");
        // Cargo keeps a path in `OUT_DIR` right when the checkout is moved.
        let folder = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
        let order = folder.join("start-up.ld");
        let _ = std::fs::copy(FUNCTION_ORDER, &order);
        // docs/performance.md says what each of them saves.
        let options = [
            &format!("-T{}", order.display()),
            "-Wl,-z,pack-relative-relocs",
        ];
        for option in options {
            if works(option, &folder) == Some(true) {
                println!("cargo::rustc-link-arg-bins={option}");
            }
        }
    }
}

/// Whether a program that is linked with this option runs. Not every linker knows each option,
/// and an old C library cannot load packed relocations.
fn works(option: &str, folder: &Path) -> Option<bool> {
    let (source, program) = (folder.join("trial.rs"), folder.join("trial"));
    std::fs::write(
        &source,
        r#"fn main() { print!("{}", std::env::args().len()) }"#,
    )
    .ok()?;

    let flags = env::var("CARGO_ENCODED_RUSTFLAGS").unwrap_or_default();
    let mut rustc = Command::new(env::var_os("RUSTC")?);
    rustc
        .args(flags.split('\x1f').filter(|flag| !flag.is_empty()))
        .args(env::var("RUSTC_LINKER").map(|it| format!("-Clinker={it}")))
        .arg(format!("--target={}", env::var("TARGET").ok()?))
        .args(["-Cstrip=symbols", &format!("-Clink-arg={option}"), "-o"])
        .args([&program, &source]);
    let is_linked = rustc.output().ok()?.status.success();
    Some(is_linked && Command::new(program).output().ok()?.stdout == b"1")
}
