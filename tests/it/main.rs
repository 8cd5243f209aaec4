//! The real binary, driven as a user would. One test program, since each would link the whole of it again.

mod formats;
mod support;

mod acts;
mod agents;
mod bad_input;
mod browser;
mod cache;
mod claims;
mod closing_messages;
mod code_checks;
mod demo;
mod docs;
mod doubts;
mod ending;
mod gate;
mod hooks;
mod layers;
mod linking;
mod manual;
mod messages;
mod never_panics;
mod opencode;
mod properties;
mod reading;
mod reports;
mod review;
mod secrets;
mod triage;
mod words;
