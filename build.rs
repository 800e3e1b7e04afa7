fn main() {
    // Cargo does not see what `include_dir!` reads, and would keep a build with the old skills.
    println!("cargo::rerun-if-changed=skills");
}
