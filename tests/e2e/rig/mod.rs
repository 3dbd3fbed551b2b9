//! What the scenarios stand on: a user with all five harnesses, and a model that records.

pub mod gateway;
mod harness;
mod model;
mod request;
mod user;
mod wire;

pub use harness::Harness;
pub use model::Step;
pub use request::Request;
pub use user::{INSTRUCTIONS, User};
