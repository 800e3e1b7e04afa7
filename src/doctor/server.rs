//! The entry from which a host starts the server, against the one that `install` writes.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;

use serde_json::Value;

use super::checks::Inspection;
use super::facts::Facts;
use super::file::{ConfigFile, strings};
use super::finding::{Finding, PROGRAM, Topic, VARIABLES, or_healthy};
use super::probe::{ASK_TOOLS, Launch};
use super::program;
use crate::edit::KeyPath;
use crate::env::DATA_DIR_VARIABLE;
use crate::settings::{KEYS, Key};
use crate::wording::{Text, common, doctor as words, doctor_report as report};

const TIMEOUT: Topic = Topic("timeout", report::timeout);
const TOOLS: Topic = Topic("tools", report::tools);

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
    /// How to register with no path in the user's config, if the host has a way.
    pub portable: Option<Text>,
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

    fn correcting(&self, finding: Finding, name: &str, value: Value) -> Finding {
        Finding {
            correction: Some((self.key.key(name), value)),
            ..finding
        }
    }

    /// `hidden` is what the caller has found, elsewhere, to hide the tools.
    pub fn inspect(&self, facts: Facts, mut hidden: Vec<Finding>) -> Inspection {
        let launch = Launch::of(&self.file.get(self.key).unwrap_or_default());
        let (at, portable) = (self.at("command"), self.portable.clone());
        let mut findings = vec![program::check(facts, &at, &launch.program, portable)];
        findings.extend(self.arguments(&launch));
        let can_start = !findings.iter().any(Finding::is_failure);
        findings.extend(self.data_folder(facts, &launch));
        findings.extend(self.lost_variable(&launch));
        findings.extend(self.bad_variables(&launch));

        hidden.extend(self.visibility(facts));
        hidden.extend(filters(self.file, self.key, self.keys));
        findings.extend(or_healthy(hidden, TOOLS.ok(words::tools_shown())));
        findings.extend(self.timeout(facts, &launch));
        Inspection {
            launch: can_start.then_some(launch),
            ..findings.into()
        }
    }

    fn arguments(&self, launch: &Launch) -> Option<Finding> {
        let wanted = Launch::of(self.wanted).arguments;
        let message = words::wrong_arguments(self.at("args"), wanted.join(" "));
        (launch.arguments != wanted).then(|| PROGRAM.damaged(message))
    }

    fn data_folder(&self, facts: Facts, launch: &Launch) -> Option<Finding> {
        let at = self.at(self.keys.variables);
        match launch.variable(DATA_DIR_VARIABLE) {
            Some(folder) => other_data_folder(facts, &at, folder),
            None => (facts.site.variables()).map(|_| VARIABLES.drifted(words::misses_inbox(at))),
        }
    }

    fn lost_variable(&self, launch: &Launch) -> Option<Finding> {
        let mut lost = Launch::of(self.wanted).forwarded;
        lost.retain(|name| !launch.forwarded.contains(name) && launch.variable(name).is_none());
        let message = words::lost_variable(self.at("env_vars"), lost.first()?);
        // The list may also have names of the user's own.
        let mut names = self.get("env_vars").as_array().cloned().unwrap_or_default();
        names.extend(lost.into_iter().map(Value::from));
        Some(self.correcting(VARIABLES.drifted(message), "env_vars", names.into()))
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
        let message = words::tools_hidden(self.at(name), name, wanted, facts.site.host.title);
        Some(self.correcting(TOOLS.damaged(message), name, wanted.clone()))
    }

    fn timeout(&self, facts: Facts, launch: &Launch) -> Option<Finding> {
        let (name, unit) = self.keys.timeout;
        let wanted = self.wanted.get(name)?;
        let in_entry = launch
            .variable("HIM_TIMEOUT_MS")
            .and_then(|it| it.parse().ok());
        let wait = Duration::from_millis(in_entry.unwrap_or(facts.wait_ms));
        let limit = (self.get(name).as_f64()).map(|it| Duration::from_millis((it * unit) as u64));
        let (at, title) = (self.at(name), facts.site.host.title);
        let waits = common::duration(wait);
        let message = match limit {
            Some(limit) if limit > wait => return Some(TIMEOUT.ok(words::outlasts(title, waits))),
            Some(limit) => words::gives_up(at, name, title, common::duration(limit), waits),
            None => words::gives_up_by_default(at, name, title, waits),
        };
        Some(self.correcting(TIMEOUT.drifted(message), name, wanted.clone()))
    }
}

/// `at` is the file and line that give the variable `name` a value that `key` cannot hold.
pub fn bad_variable(at: &str, name: &str, key: &Key) -> Finding {
    let message = words::bad_variable(at, name, key.expected());
    VARIABLES.fail(message, words::correct_variable(name))
}

/// `at` is the file and line that give the server `folder` for its data.
pub fn other_data_folder(facts: Facts, at: &str, folder: &str) -> Option<Finding> {
    (Path::new(folder) != facts.site.data_dir)
        .then(|| VARIABLES.warn(words::misses_inbox(at), words::match_data_folder(folder)))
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
        let message = words::tools_filtered(file.at(&key), name, common::list(&hidden));
        let check = TOOLS.fail(message, words::delete_there(name));
        match hidden.len() {
            0 => None,
            count if count == ASK_TOOLS.len() => Some(check),
            _ => Some(check.into_warning()),
        }
    };
    lists.into_iter().filter_map(check).collect()
}
