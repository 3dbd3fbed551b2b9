//! The tools, as one table. The MCP server, the natively registered tools and the system prompt's
//! guidance all derive from it.

mod dispatch;
mod environment;
mod knowledge;
mod memories;
mod offer;
mod schema;
mod script;
mod search;
mod secrets;
mod shell;
mod table;
mod tool;

pub use offer::{Offer, call, listing};
pub use table::{find, summaries};
pub use tool::{Access, Call, Tool};
