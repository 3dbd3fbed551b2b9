//! The only module that knows YAML. Text is parsed into a tree of bounded size, with aliases and merge
//! keys resolved, and the tree is decoded into a type.

mod brackets;
mod decode;
mod edit;
mod node;
mod parse;
mod shape;
#[cfg(test)]
mod tests;

pub(crate) use decode::front_matter;
pub(super) use decode::{DecodeError, decode};
pub(super) use edit::with_text;
pub(super) use node::{MERGE_KEY, Node, Pair};
pub(super) use parse::{parse, parse_block};
