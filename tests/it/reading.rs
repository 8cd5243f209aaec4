//! How commands and their output are read.
