//! Finds sessions, judges many at once, caches what the lists need of each, and searches them.

pub mod cache;
pub mod discover;
pub mod entry;
pub mod live;
pub mod projects;
pub mod repository;
pub mod scan;
pub mod search;
pub mod sequel;
pub mod shown;
pub mod summary;
pub mod unreadable;
mod watch;
mod workers;
