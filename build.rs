fn main() {
    // Cargo does not see what `include_dir!` reads, and would keep a build with the old skills.
    println!("cargo::rerun-if-changed=skills");
    // Linux maps a program in blocks of 64 KiB. Aligned to them, all servers map the same ones.
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|os| os == "linux") {
        println!("cargo::rustc-link-arg-bins=-Wl,-z,max-page-size=65536");
    }
}
