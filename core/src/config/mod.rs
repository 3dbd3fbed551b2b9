//! `agent.yaml` and the layers over it. Later layers win, key by key and entry by name.

mod capture;
mod doubt;
mod error;
mod ineffective;
mod layer_file;
mod layers;
mod listing;
mod misplaced;
mod persona;
mod reading;
mod salvage;
mod schema;
mod scoped;
mod sources;
#[cfg(test)]
mod tests;
mod yaml;

pub use capture::Capture;
pub use error::ConfigError;
pub use layers::{Config, Layers, Recall};
pub use listing::Setting;
pub use persona::{persona_in, with_persona};
pub use schema::{OneOrMore, Prompt, SectionConfig, When, json_schema};
pub use scoped::{Placed, Scoped};
pub(crate) use sources::Sources;
pub(crate) use yaml::front_matter;
