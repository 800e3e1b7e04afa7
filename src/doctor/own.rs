//! Checks of justaskme's own settings and data folder.

use std::path::Path;

use super::file::ConfigFile;
use super::finding::{Finding, Repair, Topic, or_healthy};
use crate::disk::{self, Inventory};
use crate::edit::{Format, KeyPath};
use crate::env::Env;
use crate::settings::{self, KEYS, Loaded, Source};
use crate::{ask, setup};

const DATA: Topic = Topic("data");
const JOURNAL: Topic = Topic("journal");
const SETTINGS: Topic = Topic("settings");

pub fn checks(env: &Env, data_dir: &Path) -> Vec<Finding> {
    let loaded = Loaded::read(env);
    let mut checks = settings(&loaded, data_dir);
    checks.extend(data_folder(data_dir));
    checks.extend(taken_names(&inventory(data_dir)));
    checks.extend(setup::leftover_journal(data_dir).map(|journal| {
        if let Err(failure) = setup::check_journal(env, &journal) {
            return JOURNAL.failed(failure);
        }
        let problem = format!(
            "{}: a command was interrupted, and may have left its changes half made",
            journal.display()
        );
        JOURNAL.damaged(Repair::Recover, problem)
    }));
    #[cfg(feature = "feishu")]
    checks.extend(
        match crate::ask::channels::feishu::check(env, &loaded.settings.feishu) {
            Ok(healthy) => healthy.map(|message| Topic("feishu").ok(message)),
            Err(failure) => Some(Topic("feishu").failed(failure)),
        },
    );
    checks
}

fn settings(loaded: &Loaded, data_dir: &Path) -> Vec<Finding> {
    let bad = loaded.problems.iter().cloned();
    let mut problems: Vec<_> = bad.map(|bad| SETTINGS.failed(bad)).collect();
    if let Ok(file) = ConfigFile::read(&settings::path(data_dir, settings::FILE_NAME), Format::Toml)
    {
        problems.extend(loaded.unknown.iter().map(|name| {
            let at = file.at(&KeyPath::new(name.split('.')));
            SETTINGS.warn(
                format!("{at}: {name} is not a setting, so it has no effect"),
                "Correct or delete that line. `justaskme config` lists the settings.",
            )
        }));
    }
    let mut set = Vec::from_iter(KEYS.iter().map(|key| key.name));
    set.retain(|name| loaded.source(name) != Source::Default);
    let healthy = match set.is_empty() {
        true => SETTINGS.ok("all at their defaults"),
        false => SETTINGS.ok(format!("you have set {}", set.join(", "))),
    };
    or_healthy(problems, healthy)
}

/// What both halves of the program find in the data folder.
pub fn inventory(data_dir: &Path) -> Inventory {
    let mut found = Inventory::default();
    setup::purge::take_stock(data_dir, &mut found);
    ask::take_stock(data_dir, &mut found);
    found.ours.sort();
    found.ours.dedup();
    found
}

fn taken_names(found: &Inventory) -> Vec<Finding> {
    let avoided = found.avoided.iter().map(|path| {
        let spare = disk::spare_name(path);
        let (path, spare) = (path.display(), disk::file_name(&spare));
        DATA.warn(
            format!("{path} holds something that justaskme did not write, so it uses {spare}"),
            "Nothing is lost. To keep the files apart, set JUSTASKME_HOME to a folder of its own.",
        )
    });
    let in_the_way = found.in_the_way.iter().map(|path| {
        let path = path.display();
        DATA.warn(
            format!("{path} is not a folder, so justaskme cannot keep its files there"),
            "Move it away, or set JUSTASKME_HOME to another folder.",
        )
    });
    avoided.chain(in_the_way).collect()
}

fn data_folder(path: &Path) -> Option<Finding> {
    let metadata = std::fs::metadata(path).ok()?;
    let (shown, loss) = (path.display(), "so there is no inbox and no history");
    if !metadata.is_dir() {
        let message = format!("{shown} is not a folder, {loss}");
        return Some(DATA.fail(message, "Move it out of the way."));
    }
    // Windows marks folders read-only for other reasons, and writes to them all the same.
    if cfg!(unix) && disk::check_writable(path).is_err() {
        let message = format!("{shown} is read-only, {loss}");
        return Some(DATA.warn(message, "Make it writable for your account."));
    }
    None
}
