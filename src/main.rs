#![allow(dead_code, unused_imports)]
mod assets;
mod changes;
mod claims;
mod files;
mod patch;
mod paths;
mod runs;
mod shell;
mod source;
mod text;
mod timeline;
fn main() {}
