//! Tasks for working on Signet: `cargo xtask --help`.

fn main() {}
