//! The entry from which a host starts the server, against the one that `install` writes.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;

use serde_json::Value;

use super::checks::Inspection;
use super::facts::Facts;
use super::file::{ConfigFile, strings};
use super::finding::{Finding, PROGRAM, Repair, Topic, VARIABLES, or_healthy};
use super::probe::{ASK_TOOLS, Launch};
use super::program;
use crate::edit::KeyPath;
use crate::env::DATA_DIR_VARIABLE;
use crate::settings::{KEYS, Key};
use crate::text::rough_duration;

const TIMEOUT: Topic = Topic("timeout");
const TOOLS: Topic = Topic("tools");
const MISSES_INBOX: &str =
    "the server has another data folder than this terminal, so its questions miss your inbox";

/// What a host calls the keys of a server's entry.
pub struct EntryKeys {
    /// Its limit on one call, and the milliseconds in that key's unit.
    pub timeout: (&'static str, f64),
    /// With which `install` has it show the tools to its model.
    pub visibility: Option<&'static str>,
    pub variables: &'static str,
    pub allowed_tools: &'static str,
    pub denied_tools: &'static str,
}

pub struct ServerEntry<'a> {
    pub file: &'a ConfigFile,
    pub key: &'a KeyPath,
    pub keys: &'a EntryKeys,
    pub wanted: &'a Value,
    /// What it takes to put back a value in it.
    pub repair: Repair,
    /// How to register with no path in the user's config, if the host has a way.
    pub portable: Option<&'static str>,
}

impl ServerEntry<'_> {
    fn get(&self, name: &str) -> Value {
        self.file.get(&self.key.key(name)).unwrap_or_default()
    }

    /// Where this key of the entry stands or, if it is absent, the entry.
    fn at(&self, name: &str) -> String {
        let key = self.key.key(name);
        (self.file).at(if self.file.has(&key) { &key } else { self.key })
    }

    /// `hidden` is what the caller has found, elsewhere, to hide the tools.
    pub fn inspect(&self, facts: Facts, mut hidden: Vec<Finding>) -> Inspection {
        let launch = Launch::of(&self.file.get(self.key).unwrap_or_default());
        let program = program::check(facts, &self.at("command"), &launch.program, self.portable);
        let mut findings = vec![program];
        findings.extend(self.arguments(&launch));
        let can_start = !findings.iter().any(Finding::is_failure);
        findings.extend(self.data_folder(facts, &launch));
        findings.extend(self.lost_variable(&launch));
        findings.extend(self.bad_variables(&launch));

        hidden.extend(self.visibility(facts));
        hidden.extend(filters(self.file, self.key, self.keys));
        findings.extend(or_healthy(hidden, TOOLS.ok("shown to the model")));
        findings.extend(self.timeout(facts, &launch));
        Inspection {
            launch: can_start.then_some(launch),
            ..findings.into()
        }
    }

    fn arguments(&self, launch: &Launch) -> Option<Finding> {
        let wanted = Launch::of(self.wanted).arguments;
        (launch.arguments != wanted).then(|| {
            let (at, wanted) = (self.at("args"), wanted.join(" "));
            let message = format!("{at}: the program's only argument must be {wanted}");
            PROGRAM.damaged(Repair::Install, message)
        })
    }

    fn data_folder(&self, facts: Facts, launch: &Launch) -> Option<Finding> {
        let at = self.at(self.keys.variables);
        match launch.variable(DATA_DIR_VARIABLE) {
            Some(folder) => other_data_folder(facts, &at, folder),
            None => (facts.site.variables())
                .map(|_| VARIABLES.drifted(self.repair, format!("{at}: {MISSES_INBOX}"))),
        }
    }

    fn lost_variable(&self, launch: &Launch) -> Option<Finding> {
        let is_passed =
            |name: &String| launch.forwarded.contains(name) || launch.variable(name).is_some();
        let wanted = Launch::of(self.wanted).forwarded;
        let lost = wanted.iter().find(|name| !is_passed(name))?;
        let at = self.at("env_vars");
        let message = format!(
            "{at}: env_vars lacks {lost}, so the server may not find your desktop or your settings"
        );
        Some(VARIABLES.drifted(self.repair, message))
    }

    fn bad_variables(&self, launch: &Launch) -> Vec<Finding> {
        let check = |key: &Key| {
            let name = key.variable?;
            let text = launch.variable(name).filter(|text| !text.is_empty())?;
            (key.parse(text).is_none())
                .then(|| bad_variable(&self.at(self.keys.variables), name, key))
        };
        KEYS.iter().filter_map(check).collect()
    }

    fn visibility(&self, facts: Facts) -> Option<Finding> {
        let name = self.keys.visibility?;
        let (wanted, found) = (&self.wanted[name], self.get(name));
        let as_set = |list| strings(list).map(BTreeSet::from_iter);
        if found == *wanted || (wanted.is_array() && as_set(&found) == as_set(wanted)) {
            return None;
        }
        let (at, title) = (self.at(name), facts.site.host.title);
        let message =
            format!("{at}: {name} is not {wanted}, so {title} hides tools from the model");
        Some(TOOLS.damaged(self.repair, message))
    }

    fn timeout(&self, facts: Facts, launch: &Launch) -> Option<Finding> {
        let (name, unit) = self.keys.timeout;
        self.wanted.get(name)?;
        let in_entry = launch
            .variable("HIM_TIMEOUT_MS")
            .and_then(|it| it.parse().ok());
        let wait = Duration::from_millis(in_entry.unwrap_or(facts.wait_ms));
        let limit = (self.get(name).as_f64()).map(|it| Duration::from_millis((it * unit) as u64));
        let (at, title, waits) = (self.at(name), facts.site.host.title, rough_duration(wait));
        let message = match limit {
            Some(limit) if limit > wait => {
                let message = format!("{title} outlasts the {waits} that a question may wait");
                return Some(TIMEOUT.ok(message));
            }
            Some(limit) => format!(
                "{at}: {name} makes {title} give up after {}, but a question may wait {waits}",
                rough_duration(limit)
            ),
            None => format!(
                "{at}: with no {name}, {title} gives up after its default limit, but a question \
                 may wait {waits}"
            ),
        };
        Some(TIMEOUT.drifted(self.repair, message))
    }
}

/// `at` is the file and line that give the variable `name` a value that `key` cannot hold.
pub fn bad_variable(at: &str, name: &str, key: &Key) -> Finding {
    let message = format!("{at}: {name} must be {}", key.expected().english());
    VARIABLES.fail(message, format!("Correct or delete {name} there."))
}

/// `at` is the file and line that give the server `folder` for its data.
pub fn other_data_folder(facts: Facts, at: &str, folder: &str) -> Option<Finding> {
    let fix = format!("Set {DATA_DIR_VARIABLE} to {folder} in your shell, or delete it there.");
    (Path::new(folder) != facts.site.data_dir)
        .then(|| VARIABLES.warn(format!("{at}: {MISSES_INBOX}"), fix))
}

/// The user's own lists, in the table at `key`, that keep tools from the model.
pub fn filters(file: &ConfigFile, key: &KeyPath, keys: &EntryKeys) -> Vec<Finding> {
    let lists = [(keys.allowed_tools, true), (keys.denied_tools, false)];
    let check = |(name, allows): (&str, bool)| {
        let key = key.key(name);
        let list = file.get(&key)?;
        let listed = strings(&list)?;
        let hidden = ASK_TOOLS
            .into_iter()
            .filter(|tool| listed.contains(tool) != allows);
        let hidden: Vec<_> = hidden.collect();
        let (at, tools) = (file.at(&key), hidden.join(", "));
        let message = format!("{at}: {name} hides {tools} from the model");
        let check = TOOLS.fail(message, format!("Delete {name} there."));
        match hidden.len() {
            0 => None,
            count if count == ASK_TOOLS.len() => Some(check),
            _ => Some(check.into_warning()),
        }
    };
    lists.into_iter().filter_map(check).collect()
}
