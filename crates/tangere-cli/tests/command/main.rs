//! The command, run as a user runs it.

mod brute_force;
mod contract;
mod findings;
mod flags;
mod report;
mod support;
mod terminal;
