//! What a host runs at its hooks.

#[allow(dead_code, unused_imports)]
mod guard;
