//! `justaskme answer`

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use serde_json::{Value, json};

use super::output::{Output, say};
use crate::ask::board::{Board, OnBoard, Posting};
use crate::ask::history::History;
use crate::ask::memory::{Memory, answer_id};
use crate::ask::{Correction, Delivery, Fate};
use crate::channels;
use crate::disk;
use crate::env::Env;
use crate::error::{Exit, Failure};
use crate::permit::once;
use crate::picture::{Attachments, Picture};
use crate::process;
use crate::question::presentation::excerpt;
use crate::question::{
    Answer, Invalid, Kind, Outcome, Question, ReplyDraft, Request, Row, Seen, Status, Via, limits,
};
use crate::text::one_line;
use crate::wording::{Text, asking as words, common, late, memory, permit, picture};

/// Stands for a skipped question in a batch.
const SKIP: &str = "-";

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
#[command(override_usage = "justaskme answer [OPTIONS] <ID> [ANSWER]...")]
#[command(group = clap::ArgGroup::new("reply").required(true).multiple(true))]
pub struct Args {
    id: String,
    #[arg(group = "reply")]
    answer: Vec<String>,
    #[arg(long, value_name = "TEXT", group = "reply", allow_hyphen_values = true)]
    note: Vec<String>,
    #[arg(long, value_name = "FILE", group = "reply")]
    attach: Vec<String>,
    #[arg(long, group = "reply", conflicts_with_all = ["answer", "none", "end"])]
    decline: bool,
    #[arg(long, group = "reply", conflicts_with_all = ["answer", "end"])]
    none: bool,
    #[arg(long, group = "reply", conflicts_with = "answer")]
    end: bool,
    #[arg(long)]
    correct: bool,
    #[arg(long)]
    once: bool,
    #[arg(long, requires = "answer")]
    unread: bool,
}

/// Whether whoever answers has had all of the question printed. The id alone may have come from
/// a notice, which shows one line.
#[derive(Clone, Copy, PartialEq)]
enum Listed {
    No,
    /// It may pass on a yes, but what it showed the person is not known.
    ToScript,
    ToPerson,
}

impl Listed {
    fn on(board: &Board, id: &str) -> Self {
        if board.was_shown(id) {
            Self::ToPerson
        } else if board.was_listed(id) && !io::stdout().is_terminal() {
            Self::ToScript
        } else {
            Self::No
        }
    }
}

/// Codex sets this for its model's commands, but not for a line that the person starts with `!`.
pub fn is_the_agent(env: &Env) -> bool {
    env.var_os("CODEX_TOOL_CALL_ID").is_some()
}

pub fn run(args: Args, env: &Env, output: Output) -> anyhow::Result<Exit> {
    let data_dir = env.data_dir()?;
    let board = Board::in_data_dir(&data_dir);
    let Some(id) = full_id(&board, &args.id)? else {
        let old = board.old_postings();
        if let Some(old) = old
            .iter()
            .find(|old| old.id.starts_with(&args.id.to_lowercase()))
        {
            return Err(Failure::new("needs_restart", old.problem(), old.fix()).into());
        }
        return Err(not_on_board(&History::in_data_dir(&data_dir), &args, env).into());
    };
    let (posting, is_correction) = match (board.state(&id), board.correctable(&id)) {
        (OnBoard::Open(listing), _) => (listing.posting, false),
        (_, Some(posting)) if args.correct => (posting, true),
        _ if args.correct => return Err(cannot_correct(&id, env).into()),
        _ => return Err(too_late(&id, &board).into()),
    };
    if is_the_agent(env) && (posting.lets_agent_act() || posting.is_missed() || is_correction) {
        let (cause, fix) = (permit::not_by_the_agent(), permit::by_the_person());
        return Err(Failure::new("permission_denied", cause, fix).into());
    }
    let listed = Listed::on(&board, &id);
    let words = args.words_alone().filter(|_| is_correction);
    let mut answers = match words {
        Some(_) => Vec::new(),
        None => args.answers(&posting.request, listed)?,
    };
    let count = answers.len();
    for (at, answer) in answers.iter_mut().enumerate() {
        // A notice does not say that the answer will be remembered, and a correction lasts as long
        // as what it corrects.
        let is_meant_to_last = || {
            if is_correction {
                Memory::in_data_dir(&data_dir).has(&answer_id(&id, at, count))
            } else {
                listed != Listed::No
            }
        };
        answer.remember = answer.remember && !args.once && is_meant_to_last();
    }
    keep_pictures(&mut answers, env, &Attachments::in_data_dir(&data_dir))?;
    let outcome = Outcome::replied(Via::INBOX, answers);
    let unwritable = |error| disk::Action::WriteIn.failed(board.folder(), &error);
    let number = if is_correction {
        let correction = match words.clone() {
            Some(text) => Correction::Words {
                via: Via::INBOX,
                text,
            },
            None => Correction::Answers(outcome.clone()),
        };
        let number = board.correct(&id, &correction).map_err(unwritable)?;
        Some(number.ok_or_else(|| cannot_correct(&id, env))?)
    } else if board.settle(&id, &outcome).map_err(unwritable)? {
        posting.is_missed().then_some(0)
    } else {
        return Err(too_late(&id, &board).into());
    };
    let delivery = number.map(|number| process::block_on(board.delivery_soon(&id, number)));
    let delivery = delivery.transpose()?;
    if delivery.is_some_and(|delivery| delivery.fate == Fate::Lost) {
        let (cause, fix) = (late::asker_gone(&id), words::tell_the_agent());
        return Err(Failure::new("too_late", cause, fix).into());
    }
    let answers: Vec<_> = outcome.answers.iter().map(as_json).collect();
    let status = if words.is_some() {
        Status::Discussion
    } else {
        outcome.status()
    };
    let mut report = json!({"id": id, "status": status, "answers": answers});
    if let Some(Delivery {
        fate,
        is_no_permission,
    }) = delivery
    {
        report["delivery"] = json!(fate);
        report["no_permission"] = is_no_permission.into();
    }
    output.report(&report, || {
        let label = posting.label();
        say(match number {
            None => words::sent_to(&label.agent, label.work()),
            Some(0) => late::late_answer_for(&label.agent, label.work()),
            Some(_) => late::correction_for(&label.agent, label.work()),
        });
        print_answers(&posting, &outcome);
        words.inspect(|text| say(format_args!("  {}", one_line(text))));
        delivery.inspect(|delivery| say(delivery.text()));
    });
    Ok(Exit::Done)
}

/// Puts a private copy in the place of each file named. One that is refused leaves no copy of any.
fn keep_pictures(answers: &mut [Answer], env: &Env, store: &Attachments) -> Result<(), Failure> {
    let open = |path: &PathBuf| {
        Picture::open(&env.cwd().join(path)).map_err(|why| {
            let name = one_line(&path.to_string_lossy());
            Failure::new(
                "invalid_answer",
                why.explain(name),
                picture::attach_another(),
            )
        })
    };
    let named = answers.iter().flat_map(|answer| &answer.attachments);
    let pictures = named.map(open).collect::<Result<Vec<_>, _>>()?;
    let paths = answers.iter_mut().flat_map(|it| &mut it.attachments);
    for (path, picture) in paths.zip(pictures) {
        *path = store.keep(&picture)?;
    }
    Ok(())
}

fn as_json(answer: &Answer) -> Value {
    json!({
        "status": answer.status,
        "answer": answer.answer,
        "selected": answer.selected,
        "free_text": answer.free_text,
        "confirmed": answer.confirmed,
        "saw_all": answer.saw_all(),
        "attachments": answer.attachments,
    })
}

/// Questions that just ended count too, or a late answer could land on another question.
fn full_id(board: &Board, prefix: &str) -> Result<Option<String>, Failure> {
    let mut ids = board.ids_starting_with(&prefix.to_lowercase());
    ids.retain(|_| !prefix.is_empty());
    match ids.as_slice() {
        [] | [_] => Ok(ids.pop()),
        _ => Err(Failure::new(
            "ambiguous_id",
            words::ambiguous_id(format!("{prefix:?}"), common::alternatives(ids)),
            words::give_more_of_id(),
        )),
    }
}

fn not_on_board(history: &History, args: &Args, env: &Env) -> Failure {
    let prefix = args.id.as_str();
    let past = history.mentioning(&[prefix]);
    let past: Vec<_> = past
        .filter(|entry| entry.id.starts_with(prefix))
        .take(2)
        .collect();
    match past.as_slice() {
        [only] if !prefix.is_empty() && args.correct => cannot_correct(&only.id, env),
        [only] if !prefix.is_empty() => {
            let message = words::too_late(&only.id, channels::ending(&only.outcome()));
            Failure::new("too_late", message, words::tell_the_agent())
        }
        _ => Failure::new(
            "no_such_question",
            words::no_such_question(format!("{prefix:?}")),
            words::list_questions(),
        ),
    }
}

fn too_late(id: &str, board: &Board) -> Failure {
    let ending = channels::ending_on_board(&board.state(id));
    let fix = match board.correctable(id) {
        Some(_) => late::to_correct(id),
        None => words::tell_the_agent(),
    };
    Failure::new("too_late", words::too_late(id, ending), fix)
}

/// Nobody is left to pass it on, as after a hook's question. But its yes may still lie unused.
fn cannot_correct(id: &str, env: &Env) -> Failure {
    if let Ok(data_dir) = env.data_dir()
        && let Some(entry) = History::in_data_dir(&data_dir).find(id)
        && entry.lets_agent_act
    {
        once::void(entry.source.thread_id.as_deref(), env);
    }
    // Later threads must not follow what the person has just taken back.
    let forgotten = env
        .data_dir()
        .and_then(|folder| Memory::in_data_dir(&folder).forget(id));
    let mut sentences = vec![late::over_for_good(id)];
    match forgotten {
        Ok(all) => sentences.extend(all.iter().map(|old| memory::forgot(old.summary()))),
        Err(failure) => sentences.push(failure.message),
    }
    Failure::new(
        "too_late",
        common::paragraph(sentences),
        words::tell_the_agent(),
    )
}

impl Args {
    /// The notes, if nothing else was given.
    fn words_alone(&self) -> Option<String> {
        let has_more = !self.answer.is_empty() || !self.attach.is_empty();
        let text = self.note.join("\n").trim().to_owned();
        let fits = (1..=limits::ANSWER).contains(&text.chars().count());
        (fits && !(has_more || self.decline || self.none || self.end)).then_some(text)
    }

    fn answers(&self, request: &Request, listed: Listed) -> Result<Vec<Answer>, Failure> {
        let questions = request.questions();
        let count = questions.len();
        if count > 1 && !self.decline && self.answer.len() != count {
            let problem = words::wrong_count(count, self.answer.len());
            return Err(Failure::new(
                "invalid_answer",
                problem,
                words::one_argument_each(),
            ));
        }
        let notes = by_question(&self.note, count, words::number_the_note(count))?;
        let files = by_question(&self.attach, count, picture::number_the_file(count))?;
        let mut answers = Vec::new();
        for (at, question) in questions.iter().enumerate() {
            let note = notes[at].join("\n");
            let has_more = !note.trim().is_empty() || !files[at].is_empty();
            let draft = match self.answer.as_slice() {
                // A form offers no box for such a reason, but a flag can be given anywhere.
                [] if self.decline && has_more && !question.takes_note => Err(Invalid::NoNote),
                [] if self.decline => Ok(ReplyDraft::skip()),
                [] if self.none => Ok(ReplyDraft::of([Row::NoneOfThem])),
                [] if self.end => Ok(ReplyDraft::of([Row::End])),
                [] => Ok(ReplyDraft::of([Row::Custom])),
                all if count == 1 => read(question, all),
                all if all[at] != SKIP || question.read(SKIP).is_ok() => {
                    read(question, &all[at..=at])
                }
                _ if has_more => Ok(ReplyDraft::of([Row::Custom])),
                _ => Ok(ReplyDraft::skip()),
            };
            let files = files[at].iter().map(PathBuf::from);
            let is_short = !question.needs_reading() && !question.is_long();
            let checked = draft.and_then(|mut draft| {
                draft.unread |= self.unread;
                let seen = Seen::all_if(is_short || (listed != Listed::No && !draft.unread));
                let draft = draft.with_note(note).with_attachments(files);
                let mut answer = question.check(&draft, seen)?;
                if !is_short && listed == Listed::ToScript {
                    answer.seen = Some(Seen::Part);
                }
                Ok(answer)
            });
            answers.push(
                checked.map_err(|why| refusal((count > 1).then_some(at + 1), question, &why))?,
            );
        }
        Ok(answers)
    }
}

fn read(question: &Question, arguments: &[String]) -> Result<ReplyDraft, Invalid> {
    match question.kind {
        Kind::Text(_) => Ok(ReplyDraft {
            text: arguments.join(" "),
            ..ReplyDraft::default()
        }),
        Kind::Multi { .. } => question.read(&arguments.join("\n")),
        _ => question.read(&arguments.join(" ")),
    }
}

/// Sorts values of the form `N=VALUE` among a batch's questions. One with no number is for the first.
fn by_question(values: &[String], count: usize, fix: Text) -> Result<Vec<Vec<&str>>, Failure> {
    let mut sorted = vec![Vec::new(); count];
    for value in values {
        let numbered = value.split_once('=').filter(|_| count > 1);
        let numbered = numbered.and_then(|(number, rest)| Some((number.parse().ok()?, rest)));
        let (number, value): (usize, _) = numbered.unwrap_or((1, value));
        let Some(slot) = sorted.get_mut(number.wrapping_sub(1)) else {
            return Err(Failure::new(
                "invalid_answer",
                words::no_such_number(number),
                fix,
            ));
        };
        slot.push(value);
    }
    Ok(sorted)
}

/// `number` is the question's, in a batch.
fn refusal(number: Option<usize>, question: &Question, why: &Invalid) -> Failure {
    let options = question
        .option_rows()
        .zip(&question.options)
        .map(|(row, option)| {
            one_line(&format!(
                "{} {}",
                row.number.unwrap_or_default(),
                option.label
            ))
        });
    let options = common::list(options);
    let fix = match why {
        Invalid::WrongWord(word) => words::answer_with_word(word),
        Invalid::YesToUnseenText => {
            let fix = match question.unread_yes() {
                Some(_) => words::list_it_or_say_unread(),
                None => words::list_it_first(),
            };
            return Failure::new("invalid_answer", words::yes_to_unlisted(), fix);
        }
        Invalid::NoUnreadYes => words::list_it_and_drop_unread(),
        Invalid::NoPictures | Invalid::TooManyPictures => picture::attach_fewer(),
        _ if question.options.is_empty() => words::answer_with_text(),
        _ if question.custom_reply => words::answer_with_label_or_note(options),
        _ => words::answer_with_label(options),
    };
    let message = number.map_or(why.explain(), |number| {
        words::in_question(number, why.explain())
    });
    Failure::new("invalid_answer", message, fix)
}

fn print_answers(posting: &Posting, outcome: &Outcome) {
    for (question, answer) in posting.request.questions().iter().zip(&outcome.answers) {
        let said = answer.in_words(question);
        let mut said = said.unwrap_or_else(|| words::was_declined().shown());
        if !answer.attachments.is_empty() && !answer.is_pictures_alone(question) {
            said += &format!(" {}", picture::attached(answer.attachments.len()).shown());
        }
        let asked = excerpt(question.gist(), 60);
        say(format_args!("  {asked} → {}", one_line(&said)));
        if answer.remember && question.check_lasting(answer).is_ok() {
            say(format_args!("  {}", memory::will_be_remembered().shown()));
        } else if question.remember && answer.answer.is_some() {
            say(format_args!(
                "  {}",
                memory::will_not_be_remembered().shown()
            ));
        }
    }
}
