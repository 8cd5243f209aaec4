//! Hooks in every agent, and `sayso init`.
