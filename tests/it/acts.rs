//! Claims of commits and pushes.
