//! The table of tools.

use crate::prompt::ToolSchema;
use crate::{Caller, Signet};

pub fn names() -> Vec<&'static str> {
    Vec::new()
}

pub fn schemas(_signet: &Signet, _caller: &Caller) -> Vec<ToolSchema> {
    Vec::new()
}

pub fn runs_unasked(_name: &str) -> bool {
    false
}
