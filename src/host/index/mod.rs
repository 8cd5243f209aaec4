//! Finds sessions, judges many at once, and caches what the lists need of each.

pub mod cache;
pub mod discover;
pub mod live;
pub mod scan;
pub mod summary;
mod watch;
pub mod workers;
