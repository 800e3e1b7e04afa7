//! Another process that holds a lock and does not let go.

use std::fs::File;

use serde_json::json;

use super::fake::Platform;
use super::{Scene, choice};

on_every_platform![
    a_tap_is_delivered_and_its_card_closed_while_the_locks_are_held,
    a_batch_takes_no_tap_without_the_lock_but_can_be_answered_once_it_is_free,
    foreign_files_with_the_names_of_the_lock_and_the_refusal_stay,
];

fn hold_locks(scene: &Scene) -> [File; 2] {
    [&scene.stored("lock"), ".justaskme/history.lock"].map(|name| {
        scene.home.write(name, "");
        let file = File::open(scene.home.path(name)).unwrap();
        file.lock().unwrap();
        file
    })
}

fn a_tap_is_delivered_and_its_card_closed_while_the_locks_are_held(platform: Platform) {
    let mut scene = Scene::new(platform);
    let _locks = hold_locks(&scene);
    scene.round_trip();
    scene.wait_until_tidy();
}

fn a_batch_takes_no_tap_without_the_lock_but_can_be_answered_once_it_is_free(platform: Platform) {
    let mut scene = Scene::new(platform);
    let (call, card) = scene.ask(
        "ask_questions",
        json!({"questions": [choice(), {"question": "Name?"}]}),
    );
    scene.wait_until_sent();
    let locks = hold_locks(&scene);
    let toast = scene.fake.toast_after(&card.tap("pnpm")).to_string();
    assert!(toast.contains("could not save"), "{toast}");
    drop(locks);
    scene.fake.deliver(&card.tap("npm"));
    let card = scene.fake.next_card();
    scene.fake.deliver(&card.typing(0, "Ada").tap("Send"));
    assert_eq!(scene.client.result(call)["answers"][0]["answer"], "npm");
}

#[cfg(unix)]
#[test]
fn a_server_obeys_sigterm_while_the_locks_are_held() {
    use rustix::process::{Pid, Signal, kill_process};
    let mut scene = Scene::new(super::fake::Feishu);
    let _locks = hold_locks(&scene);
    scene.ask("ask_choice", choice());
    let server = Pid::from_raw(scene.client.process_id() as i32).unwrap();
    kill_process(server, Signal::TERM).unwrap();
    assert!(scene.client.wait_for_exit().success());
}

fn foreign_files_with_the_names_of_the_lock_and_the_refusal_stay(platform: Platform) {
    let mut scene = Scene::new(platform);
    let files = ["lock", "refusal"].map(|name| scene.stored(name));
    for file in &files {
        scene.home.write(file, "mine");
    }
    scene.round_trip();
    scene.wait_until_tidy();
    assert_eq!(files.map(|file| scene.home.read(&file)), ["mine"; 2]);
}
