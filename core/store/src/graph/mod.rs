//! All that is known of an entity. Which memories and sessions name it is asked of the keyword index, so those
//! stored before the entity was known are linked too.

mod expand;
mod mentions;

pub use expand::{Entity, Expansion, GraphError, context, expand};
pub use mentions::sessions_naming;
