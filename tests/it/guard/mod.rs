//! The guard's verdicts on real folders and repositories. Only `truth` ever runs a command.

mod cards;
mod fixture;
mod looking;
mod settings;
mod table;
mod truth;

use fixture::Fixture;
