//! What the record means: what stands, what the checks find, and what is worth reading.

pub mod audit;
pub mod checks;
pub mod ending;
pub mod finding;
pub mod headline;
pub mod later;
pub mod options;
pub mod proof;
pub mod review;
mod searches;
pub mod standing;
pub mod status;
pub mod talk;
pub mod tree;
pub mod triage;
