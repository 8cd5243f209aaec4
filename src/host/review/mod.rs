//! Whether a branch is verified: its commits, their sessions, and the runs that saw its tip.
