//! Importing what the harnesses have kept: first a survey, which writes nothing, and then with consent the import.

mod import;
mod news;
mod reading;
mod survey;
mod unnoted;

pub use import::{Imported, Unnoted, import};
pub use survey::{Survey, SurveyError, Tally, survey};
