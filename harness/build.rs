//! `cdp` carries the series, so a new patch file must rebuild it.

fn main() {
    println!("cargo::rerun-if-changed=llvm-patches");
}
