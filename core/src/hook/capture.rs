//! Handing a turn to the store.

use crate::connector::{Connector, Transcript};
use crate::store::StoreError;
use crate::{Caller, Signet};

pub(super) fn run(
    _signet: &Signet,
    _connector: &dyn Connector,
    _caller: &Caller,
    _transcript: Transcript,
) -> Result<(), StoreError> {
    Ok(())
}
