//! Secrets reach no output.
