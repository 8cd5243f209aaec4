pub mod filetype;
pub mod inline;
