//! Checks of justaskme's own settings and data folder.

use std::path::{Path, PathBuf};

use super::file::ConfigFile;
use super::finding::{Finding, Topic, or_healthy};
use crate::channels::CHANNELS;
use crate::data_folder::inventory;
use crate::desktop::Desktop;
use crate::disk::{self, Inventory};
use crate::edit::{Format, KeyPath};
use crate::env::Env;
use crate::settings::{self, KEYS, Loaded, Source};
use crate::setup;
use crate::wording::{common, doctor as words, doctor_report as report, files};

const DATA: Topic = Topic("data", report::data);
const JOURNAL: Topic = Topic("journal", report::journal);
const NOTICES: Topic = Topic("notices", report::notices);
const SETTINGS: Topic = Topic("settings", report::settings);

/// `given` are the variables that the hosts' own files give the server.
pub fn checks(env: &Env, data_dir: &Path, given: &[(&str, String)]) -> Vec<Finding> {
    let loaded = Loaded::read(env);
    let mut checks = settings(&loaded, data_dir);
    // macOS drops them in silence until they are allowed, and does not tell us whether they are.
    if loaded.settings.notify && Desktop::of(env) == Some(Desktop::Mac) {
        checks.push(NOTICES.skip(words::notices_need_script_editor()));
    }
    checks.extend(data_folder(data_dir));
    checks.extend(taken_names(&inventory(data_dir)));
    checks.extend(setup::leftover_journal(data_dir).map(|journal| {
        if let Err(failure) = setup::check_journal(env, &journal) {
            return JOURNAL.failed(failure);
        }
        JOURNAL.damaged(words::interrupted(journal.display()))
    }));
    for channel in CHANNELS.all {
        let Some(checked) = channel.check(env, given) else {
            continue;
        };
        let topic = Topic(channel.id(), checked.label);
        checks.push(match checked.result {
            Ok(message) => topic.ok(message),
            Err(failure) if checked.works_sometimes => topic.failed(failure).into_warning(),
            Err(failure) => topic.failed(failure),
        });
    }
    checks
}

fn settings(loaded: &Loaded, data_dir: &Path) -> Vec<Finding> {
    let bad = loaded.problems.iter().cloned();
    let mut problems: Vec<_> = bad.map(|bad| SETTINGS.failed(bad)).collect();
    if let Ok(file) = ConfigFile::read(&settings::path(data_dir, settings::FILE_NAME), Format::Toml)
    {
        problems.extend(loaded.unknown.iter().map(|name| {
            let at = file.at(&KeyPath::new(name.split('.')));
            SETTINGS.warn(words::unknown_setting(at, name), words::correct_setting())
        }));
    }
    let mut set = Vec::from_iter(KEYS.iter().map(|key| key.name));
    set.retain(|name| loaded.source(name) != Source::Default);
    let healthy = match set.is_empty() {
        true => SETTINGS.ok(words::all_defaults()),
        false => SETTINGS.ok(words::you_have_set(common::list(set))),
    };
    or_healthy(problems, healthy)
}

fn taken_names(found: &Inventory) -> Vec<Finding> {
    let avoided = found.avoided.iter().map(|path| {
        let spare = disk::spare_name(path);
        let message = words::name_taken(path.display(), disk::file_name(&spare));
        DATA.warn(message, words::keep_apart())
    });
    let blocked = |path: &PathBuf| DATA.warn(words::in_the_way(path.display()), files::move_away());
    avoided
        .chain(found.in_the_way.iter().map(blocked))
        .collect()
}

fn data_folder(path: &Path) -> Option<Finding> {
    let metadata = std::fs::metadata(path).ok()?;
    let shown = path.display();
    if !metadata.is_dir() {
        return Some(DATA.fail(words::data_not_a_folder(shown), words::move_it()));
    }
    // Windows marks folders read-only for other reasons, and writes to them all the same.
    if cfg!(unix) && disk::check_writable(path).is_err() {
        return Some(DATA.warn(words::data_read_only(shown), words::make_writable()));
    }
    None
}
