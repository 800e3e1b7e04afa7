//! Getting the program onto a machine and into a shell.

mod commands;
mod launcher;
mod left_behind;
#[cfg(target_os = "linux")]
mod managers;
mod packing;
mod script;
mod shell;
