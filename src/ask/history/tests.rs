use std::sync::Arc;

use tempfile::TempDir;

use super::*;
use crate::ask::board::Posting;
use crate::env::{DATA_DIR_VARIABLE, Env};
use crate::question::{Answer, Choice, Outcome, ReplyDraft, Seen, TextField, Via};
use crate::settings::Settings;

const NEWER: &str = r#"{"version":99,"id":"4c6f3858e6","asked_at":"then","shape":"unknown"}"#;

struct Scratch {
    data_dir: TempDir,
    asking: Arc<AskContext>,
}

impl Scratch {
    fn new() -> Self {
        let data_dir = TempDir::new().unwrap();
        let env = Env::new([(DATA_DIR_VARIABLE, data_dir.path())], "/".into());
        let asking = AskContext::new(env, Settings::default(), crate::channels::CHANNELS);
        Self { data_dir, asking }
    }

    fn history(&self) -> History {
        History::in_data_dir(self.data_dir.path())
    }

    fn contents(&self) -> Contents {
        self.history().read().unwrap().contents(|_| true)
    }

    fn reply(&self, folder: &str, question: &Question, reply: ReplyDraft) {
        self.end(folder, question, question.check(&reply, Seen::All).unwrap());
    }

    fn end(&self, folder: &str, question: &Question, answer: Answer) {
        let posting = Posting {
            id: crate::ask::random_hex(5).unwrap(),
            request: Request::new(Tool::AskChoice, question.clone(), []),
            agent: "Codex".into(),
            folder: folder.into(),
            asked_at: jiff::Timestamp::now(),
            expires_at: jiff::Timestamp::now(),
            hook_turn: None,
            is_kept: false,
            source: Default::default(),
        };
        let outcome = Outcome::replied(Via::INBOX, vec![answer]);
        let check = self.history().append(&Entry::new(&posting, &outcome));
        if let Some(check) = check.unwrap() {
            check.join().unwrap();
        }
    }

    fn marks(&self, folder: &str, question: &Question) -> Vec<String> {
        let mut request = Request::new(Tool::AskChoice, question.clone(), []);
        mark_last_answers(&self.asking, &mut request, Path::new(folder));
        request.first().last_time.clone()
    }
}

fn choice(text: &str) -> Question {
    Question::new(text, Kind::Choice, ["a", "b"].map(Choice::labelled).into())
}

fn text(text: &str) -> Question {
    Question::new(text, Kind::Text(TextField::default()), Vec::new())
}

#[test]
fn the_mark_is_the_latest_answer_to_that_question_in_that_project() {
    let (scratch, question) = (Scratch::new(), choice("Which \"one\"\n\\ 哪个?"));
    scratch.reply("/shop", &question, ReplyDraft::pick([0]));
    scratch.reply("/shop", &question, ReplyDraft::pick([1]));
    scratch.reply("/shop", &question, ReplyDraft::text("Why?"));
    scratch.end("/shop", &question, Answer::none(Status::Timeout));
    scratch.reply("/shop-2", &question, ReplyDraft::pick([0]));
    assert_eq!(scratch.marks("/shop", &question), ["b"]);
    assert!(scratch.marks("/sho", &question).is_empty());
    assert!(scratch.marks("/shop", &choice("Which")).is_empty());
}

#[test]
fn a_mark_needs_the_same_details_and_the_same_text_to_the_very_end() {
    let scratch = Scratch::new();
    let long = |end: &str| format!("{}{end}", "Step. ".repeat(10_000));
    let with_details = |end: &str| Question {
        details: Some(long(end)),
        ..choice("Run it?")
    };
    for question in [with_details("Keep"), choice(&long("Keep?"))] {
        scratch.reply("/shop", &question, ReplyDraft::pick([1]));
        assert_eq!(scratch.marks("/shop", &question), ["b"]);
    }
    for other in [
        with_details("Drop"),
        choice("Run it?"),
        choice(&long("Drop?")),
    ] {
        assert!(scratch.marks("/shop", &other).is_empty());
    }
    assert!(scratch.history().path().metadata().unwrap().len() < 6_000);
    let decisions = recent_decisions(&scratch.asking, Path::new("/shop"));
    assert_eq!(decisions[0]["question"], "Keep?");
    assert!(
        decisions[1]["details"]
            .as_str()
            .unwrap()
            .starts_with("Step.")
    );
}

#[test]
fn a_confirmation_and_a_text_are_marked_in_their_own_terms() {
    let scratch = Scratch::new();
    let confirm = Question::confirm("发布吗？".into(), None, None);
    scratch.reply("/shop", &confirm, ReplyDraft::pick([1]));
    scratch.reply("/shop", &text("Name?"), ReplyDraft::text("Ada"));
    assert_eq!(scratch.marks("/shop", &confirm), ["是"]);
    assert_eq!(scratch.marks("/shop", &text("Name?")), ["Ada"]);
}

#[test]
fn recent_decisions_are_few_short_and_never_repeat_a_question() {
    let scratch = Scratch::new();
    for number in 0..12 {
        scratch.reply(
            "/shop",
            &choice(&format!("Q{number}")),
            ReplyDraft::pick([0]),
        );
    }
    let reply = ReplyDraft::pick([1]).with_note("长".repeat(500));
    scratch.reply("/shop", &choice("Q11"), reply);
    scratch.reply("/shop", &choice("Skipped"), ReplyDraft::skip());
    scratch.reply("/blog", &choice("Elsewhere"), ReplyDraft::pick([0]));

    let decisions = recent_decisions(&scratch.asking, Path::new("/shop"));
    assert_eq!(decisions.len(), RECENT_DECISIONS);
    assert_eq!(decisions[0]["answer"], "b");
    assert_eq!(decisions[0]["note"], format!("{}…", "长".repeat(200)));
    assert_eq!(decisions[1]["question"], "Q10");
}

#[test]
fn half_a_line_does_not_spoil_the_next_entry() {
    let scratch = Scratch::new();
    let half = b"{\"version\":1,\"id\":\"4c6f3858e6\",\"asked_at\":\"\xe4";
    std::fs::write(scratch.history().path(), half).unwrap();
    scratch.reply("/shop", &choice("Which?"), ReplyDraft::pick([0]));
    let contents = scratch.contents();
    assert_eq!((contents.entries.len(), contents.damaged), (1, 1));
}

#[test]
fn trimming_among_many_writers_drops_only_the_oldest_and_no_newer_record() {
    const WRITERS: usize = 4;
    const EACH: usize = 60;
    let scratch = Scratch::new();
    std::fs::write(scratch.history().path(), NEWER).unwrap();
    let long = "长".repeat(2000);
    std::thread::scope(|scope| {
        for writer in 0..WRITERS {
            let (scratch, long) = (&scratch, &long);
            scope.spawn(move || {
                for number in 0..EACH {
                    let reply = ReplyDraft::text(long).with_note(long.replace('长', "短"));
                    scratch.reply(&format!("/{writer}"), &text(&number.to_string()), reply);
                }
            });
        }
    });

    let contents = scratch.contents();
    assert_eq!((contents.newer, contents.damaged), (1, 0));
    assert!((80..180).contains(&contents.entries.len()));
    for writer in 0..WRITERS {
        let own = (contents.entries.iter()).filter(|entry| entry.project() == writer.to_string());
        for (entry, number) in own.zip((0..EACH).rev()) {
            assert_eq!(entry.questions[0].question, number.to_string());
        }
    }
}

#[test]
fn a_persons_words_are_kept_whole_and_are_never_offered_in_part() {
    let (scratch, question) = (Scratch::new(), text("Slogan?"));
    let (answer, note) = ("长".repeat(60_000), "短".repeat(2_001));
    // Enough of them to be trimmed.
    for _ in 0..12 {
        let reply = ReplyDraft::text(&answer).with_note(note.clone());
        scratch.reply("/shop", &question, reply);
    }
    let entries = scratch.contents().entries;
    assert!((5..12).contains(&entries.len()));
    let past = &entries[0].questions[0];
    assert!(past.answer == Some(answer) && past.note == Some(note));
    assert!(scratch.marks("/shop", &question).is_empty());
}

#[test]
fn a_secret_is_not_stored_and_is_no_precedent() {
    let scratch = Scratch::new();
    let question = text("Is PGPASSWORD=hunter1 still the password?");
    scratch.reply("/shop", &question, ReplyDraft::text("hunter2"));
    let stored = std::fs::read_to_string(scratch.history().path()).unwrap();
    assert!(stored.contains("PGPASSWORD=******** still") && !stored.contains("hunter"));
    assert_eq!(scratch.marks("/shop", &question), [""; 0]);
    scratch.reply("/shop", &question, ReplyDraft::text("It is"));
    assert_eq!(scratch.marks("/shop", &question), ["It is"]);
}

#[test]
fn secrets_that_an_earlier_release_stored_are_masked_when_read() {
    let scratch = Scratch::new();
    let question = Question {
        details: Some("DETAILS".into()),
        ..choice("QUESTION")
    };
    scratch.reply("/shop", &question, ReplyDraft::pick([0]).with_note("NOTE"));
    scratch.reply(
        "/shop",
        &text("Which password?"),
        ReplyDraft::text("ANSWER"),
    );
    let path = scratch.history().path();
    let mut stored = std::fs::read_to_string(&path).unwrap();
    for (place, secret) in [
        ("QUESTION", "Write TOKEN=hunter1 to `.env`?"),
        ("DETAILS", "ANY=hunter"),
        ("\"a\"", "\"db://a:hunter@b\""),
        ("NOTE", "密码是 hunter3"),
        ("ANSWER", "hunter4"),
    ] {
        stored = stored.replace(place, secret);
    }
    std::fs::write(&path, stored).unwrap();
    let decisions = recent_decisions(&scratch.asking, Path::new("/shop"));
    let newest: Vec<_> = scratch.history().read().unwrap().entries().collect();
    for read in [
        json!(decisions),
        json!(newest),
        json!(scratch.contents().entries),
    ] {
        let read = read.to_string();
        assert!(
            read.contains("ANY=********") && !read.contains("hunter"),
            "{read}"
        );
    }
    let counted = scratch
        .history()
        .read()
        .unwrap()
        .contents(|_| false)
        .entries;
    assert_eq!(counted.len(), 2);
    assert!(!json!(counted).to_string().contains("hunter"));
}
