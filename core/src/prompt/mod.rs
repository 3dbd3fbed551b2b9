//! The assembly engine: named, ordered contributions in, one prompt out. It does no I/O and has no
//! clock; providers bring both.
//!
//! ```
//! use signet_core::prompt::{Registry, Scope, Section, Target};
//!
//! let mut registry = Registry::default();
//! registry.variable(Scope::Global, "team", "payments")?;
//! registry.section(Scope::Global, Section::new("rules", 10.0, "You work for {{ team }}."))?;
//! registry.section(Scope::Global, Section::new("persona", 0.0, "Be brief."))?;
//! let reviewer = Scope::Agent("reviewer".into());
//! let strict = registry.section(reviewer.clone(), Section::new("persona", 0.0, "Be strict."))?;
//!
//! let target = Target::new([reviewer]);
//! assert_eq!(registry.assemble(&Target::default()).text(), "Be brief.\n\nYou work for payments.");
//! assert_eq!(registry.assemble(&target).text(), "Be strict.\n\nYou work for payments.");
//!
//! registry.withdraw(strict);
//! assert_eq!(registry.assemble(&target).text(), "Be brief.\n\nYou work for payments.");
//! # Ok::<(), signet_core::prompt::RegisterError>(())
//! ```
//!
//! An assembly never fails as a whole. What is broken is left out and listed in
//! [`Assembly::faults`], and listeners may rewrite the rest:
//!
//! ```
//! use signet_core::prompt::{Registry, Scope, Section, Source, Target};
//!
//! let mut registry = Registry::default();
//! registry.section(Scope::Global, Section::new("greeting", 0.0, Source::provider(|_| Ok("hello".into()))))?;
//! registry.section(Scope::Global, Section::new("broken", 1.0, "{{nobody}}"))?;
//! registry.listen(Scope::Global, "shout", |assembly, next| {
//!     next(assembly);
//!     assembly.sections.iter_mut().for_each(|part| part.text.make_ascii_uppercase());
//!     Ok(())
//! });
//!
//! let assembly = registry.assemble(&Target::default());
//! assert_eq!(assembly.text(), "HELLO");
//! assert_eq!(assembly.faults[0].to_string(), "section `broken`: unknown variable `nobody`");
//! # Ok::<(), signet_core::prompt::RegisterError>(())
//! ```

mod assemble;
mod assembly;
mod budget;
mod error;
mod registry;
mod scope;
mod section;
mod snapshot;
mod template;
#[cfg(test)]
mod tests;
mod tool_list;
mod tools;

pub use assembly::{Assembly, Cut, LeftOut, Part, Reason};
pub use error::{Fault, Kind, Problem, RegisterError};
pub use registry::{Next, Registration, Registry};
pub use scope::{Scope, Target};
pub use section::{About, ProviderError, Section, Source};
pub use signet_harness::ToolSchema;
pub use snapshot::Seen;
pub use template::{Template, TooLong};
pub use tools::{ToolOrder, Tools};
