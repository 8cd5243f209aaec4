//! Sessions that are kept in git, as Entire checkpoints.
