//! The data of the Memory view.
