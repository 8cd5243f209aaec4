//! `sayso review` on real repositories.
