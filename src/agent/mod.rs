//! The coding agents: their files, events and logs.

pub mod claude;
