//! Joins a range of commits to the sessions behind it, and says whether the code at its tip was tested.

mod footprint;
pub mod history;

pub use footprint::{Footprint, Trail};
