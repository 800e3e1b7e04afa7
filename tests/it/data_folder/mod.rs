//! The data folder when it is shared with other files, locked by another process, or deleted.

mod foreign;
mod locks;
mod property;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde_json::{Value, json};

use crate::support::{Client, Home, wait_for};

const OUTCOME: &str = include_str!("../../fixtures/asking/version-1/confirm.outcome");
const HISTORY: &str = include_str!("../../fixtures/history/version-1.jsonl");

/// A home whose data folder is `folder`.
fn home_with(folder: &str) -> Home {
    let mut home = Home::new();
    home.set_var("JUSTASKME_HOME", home.path(folder));
    home
}

fn make_old(path: &Path) {
    let file = File::options().write(true).open(path).unwrap();
    file.set_modified(SystemTime::UNIX_EPOCH).unwrap();
}

fn write_old(home: &Home, file: &str, contents: impl AsRef<[u8]>) {
    home.write(file, contents);
    make_old(&home.path(file));
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten();
    let paths = entries.map(|entry| entry.unwrap().path());
    let mut files = Vec::from_iter(paths.flat_map(|path| match path.is_dir() {
        true => files_in(&path),
        false => vec![path],
    }));
    files.sort();
    files
}

/// Asks in a form and answers there. The server is still running.
fn answer_one(home: &Home) -> Client {
    let mut host = Client::with_forms(home);
    let call = host.call("ask_text", json!({"question": "Name?"}));
    let form = host.form();
    host.accept(&form, json!({"text": "Ada"}));
    assert_eq!(host.result(call)["answer"], "Ada");
    host
}

fn items(home: &Home, command: &str) -> Vec<Value> {
    let report = home.run(&[command, "--json"]).succeeds().json();
    report["items"].as_array().unwrap().clone()
}

fn open_id(home: &Home) -> String {
    let first = || Some(items(home, "inbox").first()?["id"].as_str()?.to_owned());
    wait_for("the question", first)
}

#[test]
#[ignore = "writes 600 MB; run scripts/test"]
fn every_picture_of_a_batch_is_there_though_together_they_pass_the_limit() {
    let home = home_with("data");
    let mut host = Client::with_forms(&home);
    let questions: Vec<_> = (1..=8)
        .map(|number| json!({"question": format!("Screen {number}?")}))
        .collect();
    let call = host.call("ask_questions", json!({"questions": questions}));
    let mut answer = home.command(&["answer", &open_id(&home)]);
    answer.args(["this one"; 8]);
    let mut picture = include_bytes!("../../fixtures/pictures/sky.png").to_vec();
    for number in 0..32 {
        let name = format!("{number}.png");
        picture.resize(9_000_000 + number, 0);
        home.write(&name, &picture);
        answer.arg(format!(
            "--attach={}={}",
            number / 4 + 1,
            home.path(&name).display()
        ));
    }
    crate::support::Run::of(&mut answer).succeeds();
    let (result, mut sizes) = (host.result(call), Vec::new());
    for answer in result["answers"].as_array().unwrap() {
        for path in answer["attachments"].as_array().unwrap() {
            sizes.push(fs::metadata(path.as_str().unwrap()).unwrap().len());
        }
    }
    assert_eq!(sizes, (9_000_000..9_000_032).collect::<Vec<_>>());
}

#[cfg(unix)]
#[test]
fn an_inbox_listens_again_after_the_data_folder_is_deleted_or_says_that_it_cannot() {
    let home = home_with("data");
    let mut inbox = crate::support::terminal::Terminal::start(&home.command(&["inbox"]));
    inbox.expect("q quit");
    fs::remove_dir_all(home.path("data")).unwrap();
    wait_for("the inbox", || files_in(&home.path("data")).pop());

    let mut host = Client::without_forms(&home);
    let call = host.call("ask_text", json!({"question": "Still there?"}));
    inbox.expect("Still there?");
    home.run(&["answer", &open_id(&home), "yes"]).succeeds();
    assert_eq!(host.result(call)["answer"], "yes");

    fs::rename(home.path("data"), home.path("moved")).unwrap();
    home.write("data", "in the way");
    inbox.expect("cannot write in");
    assert_eq!(inbox.wait_for_exit(), 1);
}
