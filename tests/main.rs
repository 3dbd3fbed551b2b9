//! Black-box tests of the `signet` executable, a module for each subject.
#![allow(clippy::unwrap_used, clippy::expect_used)]

mod command_line;
mod support;
