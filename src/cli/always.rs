//! `justaskme guard list` and `justaskme guard forget`

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::output::{Output, say};
use crate::env::Env;
use crate::error::{Exit, Failure};
use crate::permit::always::{self, Entry};
use crate::text::one_line;
use crate::wording::permit as words;

pub fn list(env: &Env, output: Output) -> anyhow::Result<Exit> {
    let entries = always::list(&env.data_dir()?);
    output.report(&json!({"always": as_json(&entries)}), || print(&entries));
    Ok(Exit::Done)
}

/// If one of the ids is wrong, nothing is removed.
pub fn forget(ids: &[String], all: bool, env: &Env, output: Output) -> anyhow::Result<Exit> {
    let data_dir = env.data_dir()?;
    let mut entries = always::list(&data_dir);
    let is_unknown = |id: &&String| entries.iter().all(|entry| entry.id() != *id);
    if let Some(id) = ids.iter().find(is_unknown) {
        let cause = words::no_such_entry(format!("{id:?}"));
        return Err(Failure::new("no_such_entry", cause, words::list_entries()).into());
    }
    entries.retain(|entry| all || ids.iter().any(|id| id == entry.id()));
    for entry in &entries {
        always::remove(entry, &data_dir)?;
    }
    output.report(&json!({"forgotten": as_json(&entries)}), || {
        if entries.is_empty() {
            say(words::none_always());
        }
        for entry in &entries {
            say(words::forgotten(one_line(&entry.what)));
        }
    });
    Ok(Exit::Done)
}

fn print(entries: &[Entry]) {
    let mut projects: BTreeMap<&str, Vec<&Entry>> = BTreeMap::new();
    for entry in entries {
        projects.entry(&entry.project).or_default().push(entry);
    }
    for (project, entries) in projects {
        say(one_line(project));
        for entry in entries {
            let elsewhere =
                (entry.folder != project).then(|| words::in_folder(one_line(&entry.folder)));
            let mut line = format!("  {}  {}", entry.id(), one_line(&entry.what));
            for remark in elsewhere
                .into_iter()
                .chain(entry.approves.then(words::approves))
            {
                line += &format!("  ({})", remark.shown());
            }
            say(line);
        }
    }
    say(if entries.is_empty() {
        words::none_always()
    } else {
        words::how_to_forget()
    });
}

fn as_json(entries: &[Entry]) -> Value {
    let one = |entry: &Entry| {
        json!({
            "id": entry.id(),
            "project": entry.project,
            "folder": entry.folder,
            "what": entry.what,
            "approves": entry.approves,
            "added_at": entry.added_at,
        })
    };
    entries.iter().map(one).collect()
}
