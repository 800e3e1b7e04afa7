//! What the planner is asked for.

use serde_json::Value;

use crate::edit::KeyPath;
use crate::setup::backups::Backup;
use crate::setup::claim::Role;
use crate::setup::hooks::Hooks;
use crate::setup::rule::Frequency;
use crate::wording::Language;

/// The state that a command wants a host to be in.
#[derive(Clone, Debug)]
pub enum Target {
    Install(InstallOptions),
    Uninstall,
    Restore { backup: Box<Backup>, force: bool },
}

#[derive(Clone, Debug, Default)]
pub struct InstallOptions {
    /// `None` keeps the choice of the last install.
    pub direct: Option<bool>,
    pub rules: Option<bool>,
    pub language: Option<Language>,
    pub ask: Option<Frequency>,
    pub hooks: Option<Hooks>,
    pub migrate: bool,
    /// Without it, what an earlier install did to PATH stays as it is.
    pub add_to_path: bool,
    /// Without it, no permission of the user's changes, and we keep those that we hold.
    pub allow_cards: bool,
    /// Claims with these roles stay as they are, present or not.
    pub skip: Vec<Role>,
    /// Values for keys of our entries, which replace even one that the user chose.
    pub corrections: Vec<(KeyPath, Value)>,
}
