use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use super::*;
use crate::question::{Choice, Image, Kind, Question, Request, Tool};

fn sample(format: Format) -> Vec<u8> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/pictures");
    fs::read(folder.join("sky").with_extension(format.extension())).unwrap()
}

/// Each number gives other bytes of the same length.
fn png(number: u8) -> Picture {
    Picture::from_bytes([sample(Format::Png), vec![number]].concat()).unwrap()
}

fn refusal(path: impl AsRef<Path>) -> Option<Refusal> {
    Picture::open(path.as_ref()).err()
}

#[test]
fn a_whole_picture_is_known_by_its_content_and_no_shorter_part_of_it_passes() {
    for format in Format::ALL {
        let bytes = sample(format);
        assert_eq!(Picture::from_bytes(bytes.clone()).unwrap().format(), format);
        for length in 0..bytes.len() {
            let cut = Picture::from_bytes(bytes[..length].into());
            assert!(cut.is_err(), "{format:?} cut to {length}");
        }
    }
}

#[test]
fn no_changed_byte_causes_a_panic_or_another_format() {
    for format in Format::ALL {
        let bytes = sample(format);
        for (at, value) in (0..bytes.len()).flat_map(|at| [(at, 0), (at, 0xff)]) {
            let mut changed = bytes.clone();
            changed[at] = value;
            let judged = Picture::from_bytes(changed).ok();
            assert!(judged.is_none_or(|picture| picture.format() == format));
        }
    }
}

#[test]
fn a_disguised_or_oversized_file_and_a_folder_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    let judge = |bytes: &[u8]| {
        fs::write(folder.path().join("a.png"), bytes).unwrap();
        refusal(folder.path().join("a.png"))
    };
    assert_eq!(judge(b"<svg onload='x()'/>"), Some(Refusal::NotAPicture));
    assert_eq!(
        judge(b"GIF89a, then my private key"),
        Some(Refusal::Damaged)
    );
    assert_eq!(judge(&sample(Format::Jpeg)), None);
    let mut large = sample(Format::Png);
    large.resize(MOST_BYTES, 0);
    assert_eq!(judge(&large), None);
    large.push(0);
    assert_eq!(judge(&large), Some(Refusal::TooLarge));
    assert_eq!(Picture::from_bytes(large).err(), Some(Refusal::TooLarge));
    assert_eq!(refusal(folder.path()), Some(Refusal::NotAFile));
}

#[test]
#[cfg(unix)]
fn a_device_and_a_named_pipe_are_refused_without_waiting() {
    let folder = tempfile::tempdir().unwrap();
    let pipe = folder.path().join("pipe.png");
    let made = std::process::Command::new("mkfifo").arg(&pipe).status();
    assert!(made.unwrap().success());
    assert_eq!(refusal(&pipe), Some(Refusal::NotAFile));
    assert!(open_without_waiting(&pipe).is_ok());
    assert_eq!(refusal("/dev/zero"), Some(Refusal::NotAFile));
}

#[test]
fn network_paths_are_told_from_local_ones() {
    let remote = [
        r"\\pc\a",
        "//pc/a",
        r"/\pc\a",
        r"\\?\UNC\pc\a",
        r"\??\UNC\pc\a",
        r"\\.\pipe\a",
    ];
    for path in remote {
        assert!(is_on_network(path), "{path}");
    }
    for path in [r"C:\a", r"\\?\C:\a", r"\\wsl.localhost\Debian\a", "/a", "a"] {
        assert!(!is_on_network(path), "{path}");
    }
}

fn gathered(question: Question, folder: &Path) -> (Question, Vec<String>) {
    let mut request = Request::new(Tool::AskChoice, question, []);
    let left_out = gather(&mut request, folder, Some(&folder.join("home")));
    let left_out = left_out.iter().map(|it| it.explain().english().to_owned());
    (request.first().clone(), left_out.collect())
}

#[test]
fn images_are_found_as_models_write_them() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| PathBuf::from_iter(folder.path().join(name).components());
    for name in ["a.png", "b c.png", "home/d.png", r"e\.f/g.png", "h.png"] {
        fs::create_dir_all(at(name).parent().unwrap()).unwrap();
        fs::write(at(name), png(0).bytes()).unwrap();
    }
    let option = Choice {
        preview: Some(r#"![](e\.f/g.png "Title")"#.into()),
        ..Choice::labelled("A")
    };
    let address = format!("file://{}", at("h.png").display());
    let question = Question {
        details: Some("![](b%20c.png) ![](./a.png)\n```\n![](code.png)\n```".into()),
        images: ["~/d.png", "a.png", &address].map(Image::listed).into(),
        ..Question::new("![Now](./a.png)", Kind::Choice, vec![option])
    };
    let (question, left_out) = gathered(question, folder.path());
    assert_eq!(left_out, [""; 0]);
    let found = question.images.iter();
    assert_eq!(
        Vec::from_iter(found.map(|it| (it.source.as_str(), it.path.clone(), it.is_inline))),
        [
            ("./a.png", at("a.png"), true),
            ("b%20c.png", at("b c.png"), true),
            ("e.f/g.png", at(r"e\.f/g.png"), true),
            ("~/d.png", at("home/d.png"), false),
            (&address, at("h.png"), false),
        ]
    );
}

#[test]
fn each_image_that_is_left_out_is_named_with_its_cause() {
    let folder = tempfile::tempdir().unwrap();
    let names = Vec::from_iter((1..=9).map(|number| format!("{number}.png")));
    for name in &names[1..] {
        fs::write(folder.path().join(name), png(0).bytes()).unwrap();
    }
    let text = "![](https://pc.invalid/a.png) ![](file://pc.invalid/a.png) ![](data:,x)";
    let question = Question {
        images: names.iter().map(Image::listed).collect(),
        ..Question::new(text, Kind::Choice, vec![])
    };
    let (question, left_out) = gathered(question, folder.path());
    assert_eq!((question.images.len(), left_out.len()), (7, 5));
    assert!(left_out[..3].iter().all(|it| it.contains("not a file on")));
    assert!(left_out[3].starts_with("1.png cannot be read"));
    assert!(left_out[4].starts_with("9.png"));
}

fn set_age(path: &Path, hours: u64) {
    let time = SystemTime::now() - Duration::from_secs(hours * 3600);
    let file = File::options().write(true).open(path).unwrap();
    file.set_modified(time).unwrap();
}

#[test]
fn attachments_go_when_old_or_the_oldest_of_too_many() {
    let data_dir = tempfile::tempdir().unwrap();
    let store = Attachments::in_data_dir(data_dir.path());
    let paths = [0, 1, 2, 3].map(|number| store.keep(&png(number)).unwrap());
    for (path, hours) in paths.iter().zip([1, 2, 6 * 24, 8 * 24]) {
        set_age(path, hours);
    }
    let left = || paths.each_ref().map(|path| path.exists());
    store.sweep();
    assert_eq!(left(), [true, true, true, false]);
    store.sweep_to(2 * png(0).bytes().len() as u64);
    assert_eq!(left(), [true, true, false, false]);
}

#[test]
fn no_attachment_goes_for_room_while_its_question_may_be_open() {
    let data_dir = tempfile::tempdir().unwrap();
    let store = Attachments::in_data_dir(data_dir.path());
    let paths = [0, 1, 2].map(|number| store.keep(&png(number)).unwrap());
    set_age(&paths[1], crate::settings::MAX_TIMEOUT_MS / 3_600_000 + 1);
    set_age(&paths[2], 3 * 24);
    store.sweep_to(0);
    assert_eq!(paths.map(|path| path.exists()), [true, true, false]);
}

#[test]
fn a_file_of_the_users_or_one_that_they_edited_is_never_removed_or_replaced() {
    let data_dir = tempfile::tempdir().unwrap();
    let store = Attachments::in_data_dir(data_dir.path());
    let edited = store.keep(&png(0)).unwrap();
    let theirs = edited.with_file_name("holiday.png");
    for path in [&edited, &theirs] {
        fs::write(path, png(1).bytes()).unwrap();
        set_age(path, 30 * 24);
    }
    let again = store.keep(&png(0)).unwrap();
    assert_eq!(fs::read(&again).unwrap(), png(0).bytes());
    assert_eq!(store.clear().unwrap(), 1);
    assert!(!again.exists());
    for path in [edited, theirs] {
        assert_eq!(fs::read(path).unwrap(), png(1).bytes());
    }
}
