//! A model on loopback that is shown each request. `signet doctor --live` and the end-to-end tests learn from it
//! what a harness really sends.

mod request;
mod server;
pub mod wire;

pub use request::{Api, Request, strings_in};
pub use server::{RecordingModel, Response};
