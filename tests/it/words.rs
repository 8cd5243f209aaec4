//! Which sentences are claims.
