//! Links the executable at a fixed address on Linux. Otherwise the loader patches some 40,000 pointers
//! at each start, nearly all in code that a hook never runs, which costs more than the hook's own work.

#![allow(clippy::print_stdout)]

fn main() {
    let is = |key: &str, value: &str| std::env::var(key).is_ok_and(|set| set == value);
    let is_static =
        std::env::var("CARGO_CFG_TARGET_FEATURE").is_ok_and(|features| features.contains("crt-static"));
    if is("CARGO_CFG_TARGET_OS", "linux") && is("CARGO_CFG_TARGET_ENV", "gnu") && !is_static {
        println!("cargo::rustc-link-arg-bins=-no-pie");
        // With the unwinder linked in, there is one shared library less to load.
        println!("cargo::rustc-link-lib=static:-bundle=gcc_eh");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
