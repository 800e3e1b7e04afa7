//! Pictures in a question, and `answer --attach`.

use std::path::Path;

use super::*;
use crate::support::Run;

const SKY: &[u8] = include_bytes!("../../fixtures/pictures/sky.png");
const PHOTO: &[u8] = include_bytes!("../../fixtures/pictures/sky.jpg");

fn home_with_pictures() -> Home {
    let home = home();
    for (name, bytes) in [
        ("sky.png", SKY),
        ("photo.png", PHOTO),
        ("cut.png", &SKY[..SKY.len() - 1]),
        ("key.png", b"-----BEGIN KEY-----"),
        ("huge.png", &[SKY, &vec![0; 10 << 20]].concat()),
    ] {
        std::fs::write(home.project().join(name), bytes).unwrap();
    }
    home
}

fn answer(home: &Home, words: &[&str]) -> Run {
    home.run(&[&["answer", &only_id(home)], words].concat())
}

fn attached(result: &Value) -> Vec<Vec<u8>> {
    let paths = result["attachments"].as_array().unwrap().iter();
    (paths.map(|path| std::fs::read(path.as_str().unwrap()).unwrap())).collect()
}

#[test]
fn an_attachment_is_a_private_copy_that_the_model_is_told_to_look_at() {
    let home = home_with_pictures();
    let mut asked = Asked::new(&home, "ask_choice", choice("Which?"));
    answer(
        &home,
        &["npm", "--attach", "photo.png", "--attach", "sky.png"],
    )
    .succeeds()
    .says("npm (2 pictures)");
    let result = asked.result();
    assert_eq!(attached(&result), [PHOTO, SKY]);
    assert_eq!(
        (&result["answer"], &result["free_text"]),
        (&json!("npm"), &Value::Null)
    );
    assert!(result["next_step"].as_str().unwrap().starts_with("Look at"));
    let path = result["attachments"][0].as_str().unwrap();
    assert!(Path::new(path).starts_with(home.path(".justaskme")) && path.ends_with(".jpg"));
    assert!(result["message"].as_str().unwrap().contains(path));
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(&std::fs::metadata(path).unwrap()) & 0o77,
        0
    );
}

#[test]
fn a_picture_alone_confirms_nothing_and_does_not_end_a_conversation() {
    let home = home_with_pictures();
    let mut asked = Asked::new(
        &home,
        "ask_confirm",
        json!({"question": "Ship?", "default": true}),
    );
    answer(&home, &["--attach", "sky.png"]).succeeds();
    let result = asked.result();
    assert_eq!(
        (&result["status"], &result["confirmed"]),
        (&json!("discussion"), &Value::Null)
    );
    assert_eq!(attached(&result), [SKY]);
    home.run(&["history"]).says("→ (1 picture)");

    let mut asked = Asked::new(&home, "human_interaction", check_in("Done."));
    answer(&home, &["--attach", "sky.png"]).succeeds();
    let result = asked.result();
    assert_eq!(result["continue"], true);
    assert!(result["message"].as_str().unwrap().ends_with(".png"));
}

#[test]
fn each_answer_of_a_batch_has_its_own_pictures() {
    let home = home_with_pictures();
    let mut asked = Asked::new(&home, "ask_questions", batch());
    let files = ["--attach", "2=sky.png", "--attach", "3=photo.png"];
    answer(&home, &[&["1", "1", "-"][..], &files].concat()).succeeds();
    let result = asked.result();
    let each = Vec::from_iter(result["answers"].as_array().unwrap().iter().map(attached));
    assert_eq!(each, [vec![], vec![SKY], vec![PHOTO]]);
    assert_eq!(attached(&result), [SKY, PHOTO]);
}

#[test]
fn a_file_that_is_no_picture_is_refused_and_the_question_stays_open() {
    let home = home_with_pictures();
    let mut asked = Asked::new(&home, "ask_choice", choice("Which?"));
    for (name, why) in [
        ("cut.png", "cut short"),
        ("key.png", "not a PNG"),
        ("huge.png", "10 MiB"),
        (".", "not a regular file"),
        ("gone.png", "cannot be read"),
    ] {
        let words = ["npm", "--attach", "sky.png", "--attach", name];
        answer(&home, &words).exits(1).says(name).says(why);
    }
    assert!(!home.path(".justaskme/attachments").exists());
    answer(&home, &["npm"]).succeeds();
    assert_eq!(asked.result()["attachments"], json!([]));
}

#[test]
fn the_result_names_the_images_that_were_left_out() {
    let home = home_with_pictures();
    let question = json!({"question": "Good? ![](cut.png)", "images": ["sky.png", "key.png"]});
    let mut asked = Asked::new(&home, "ask_text", question);
    answer(&home, &["fine"]).succeeds();
    assert_eq!(
        asked.result()["message"],
        "The user answered: fine\n\
         They may have seen only part of your text.\n\
         Image left out: cut.png is cut short or damaged.\n\
         Image left out: key.png is not a PNG, JPEG, GIF or WebP picture."
    );
}

#[test]
fn clearing_the_history_and_a_purge_delete_the_attachments_and_no_other_file() {
    for command in [&["history", "clear"][..], &["uninstall", "--purge"]] {
        let home = home_with_pictures();
        home.write(".justaskme/attachments/mine.png", SKY);
        let mut asked = Asked::new(&home, "ask_choice", choice("Which?"));
        answer(&home, &["--attach", "sky.png"]).succeeds();
        let result = asked.result();
        drop(asked);
        home.run(command).succeeds();
        assert!(!Path::new(result["attachments"][0].as_str().unwrap()).exists());
        assert!(home.path(".justaskme/attachments/mine.png").exists());
    }
}

#[test]
#[cfg(unix)]
fn a_terminal_names_the_pictures_and_offers_the_page() {
    let home = home_with_pictures();
    let arguments = [
        "ask", "confirm", "Good?", "--image", "sky.png", "--image", "key.png",
    ];
    let terminal =
        crate::support::terminal::Terminal::start_sized(&home.command(&arguments), 200, 24);
    let screen = live::ready(&terminal, "To see the picture");
    let item = open_questions(&home).remove(0);
    let path = item["questions"][0]["images"][0].as_str().unwrap();
    assert!(screen.contains(&format!("Picture: {path}")) && path.ends_with("sky.png"));
    assert!(
        screen.contains(item["form_url"].as_str().unwrap()),
        "{screen}"
    );
    assert!(
        screen.contains("not shown: key.png is not a PNG"),
        "{screen}"
    );
    home.run(&["inbox", "--list"]).says(path);
}
