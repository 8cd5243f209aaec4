//! What the record means: what stands, what the checks find, and what is worth reading.

pub mod audit;
pub mod checks;
pub mod finding;
pub mod options;
pub mod proof;
pub mod review;
pub mod tree;
