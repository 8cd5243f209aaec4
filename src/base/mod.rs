//! Text, paths, file types and data files. Nothing here knows what a session is.

pub mod assets;
pub mod filetype;
pub mod id;
pub mod order;
pub mod paths;
pub mod text;
