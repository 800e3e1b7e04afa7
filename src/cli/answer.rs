//! `justaskme answer`

use serde_json::json;

use super::output::{Output, say};
use crate::ask::board::{Board, OnBoard, Posting};
use crate::ask::history::History;
use crate::channels::{self, terminal};
use crate::disk;
use crate::env::Env;
use crate::error::{Exit, Failure};
use crate::question::{
    Answer, Invalid, Kind, Outcome, Question, Reply, Request, Row, Verdict, Via,
};
use crate::text::one_line;
use crate::wording::{asking as words, common};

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
    #[arg(long, group = "reply", conflicts_with_all = ["answer", "none", "end"])]
    decline: bool,
    #[arg(long, group = "reply", conflicts_with_all = ["answer", "end"])]
    none: bool,
    #[arg(long, group = "reply", conflicts_with = "answer")]
    end: bool,
}

pub fn run(args: Args, env: &Env, output: Output) -> anyhow::Result<Exit> {
    let data_dir = env.data_dir()?;
    let board = Board::in_data_dir(&data_dir);
    let Some(id) = full_id(&board, &args.id)? else {
        return Err(not_on_board(&History::in_data_dir(&data_dir), &args.id).into());
    };
    let OnBoard::Open(listing) = board.state(&id) else {
        return Err(too_late(&id, &board.state(&id)).into());
    };
    let posting = listing.posting;
    let outcome = Outcome::replied(Via::INBOX, args.answers(&posting.request)?);
    let settled = board.settle(&id, &outcome);
    if !settled.map_err(|error| disk::Action::WriteIn.failed(board.folder(), &error))? {
        return Err(too_late(&id, &board.state(&id)).into());
    }
    let report = json!({"id": id, "status": outcome.status(), "answers": outcome.answers});
    output.report(&report, || print_receipt(&posting, &outcome));
    Ok(Exit::Done)
}

/// Questions that just ended count too, or a late answer could land on another question.
fn full_id(board: &Board, prefix: &str) -> Result<Option<String>, Failure> {
    let open = board.open_questions().into_iter();
    let mut ids = Vec::from_iter(open.map(|listing| listing.posting.id));
    ids.extend(board.settled_ids());
    ids.retain(|id| !prefix.is_empty() && id.starts_with(&prefix.to_lowercase()));
    ids.sort();
    ids.dedup();
    match ids.as_slice() {
        [] | [_] => Ok(ids.pop()),
        _ => Err(Failure::new(
            "ambiguous_id",
            words::ambiguous_id(format!("{prefix:?}"), common::alternatives(ids)),
            words::give_more_of_id(),
        )),
    }
}

fn not_on_board(history: &History, prefix: &str) -> Failure {
    let snapshot = history.read().unwrap_or_default();
    let past = snapshot.mentioning(&[prefix]);
    let past = Vec::from_iter(past.filter(|entry| entry.id.starts_with(prefix)).take(2));
    match past.as_slice() {
        [only] if !prefix.is_empty() => too_late(&only.id, &OnBoard::Settled(only.outcome())),
        _ => Failure::new(
            "no_such_question",
            words::no_such_question(format!("{prefix:?}")),
            words::list_questions(),
        ),
    }
}

fn too_late(id: &str, state: &OnBoard) -> Failure {
    let ending = channels::ending_on_board(state);
    Failure::new(
        "too_late",
        words::too_late(id, ending),
        words::tell_the_agent(),
    )
}

impl Args {
    fn answers(&self, request: &Request) -> Result<Vec<Answer>, Failure> {
        let [question] = request.questions() else {
            return self.batch_answers(request.questions());
        };
        let checked = (self.reply(question)).and_then(|reply| question.check(&reply));
        Ok(vec![checked.map_err(|why| refusal(None, question, &why))?])
    }

    fn reply(&self, question: &Question) -> Result<Reply, Invalid> {
        let note = self.note.join("\n");
        let reply = match self.answer.as_slice() {
            [] if self.decline => Reply::skip(),
            [] if self.none => return Ok(question.reply(&[Row::NoneOfThem], &note)),
            [] if self.end => return Ok(question.reply(&[Row::End], &note)),
            [] => return Ok(question.reply(&[Row::Custom], &note)),
            typed => read_words(question, typed)?,
        };
        Ok(reply.with_note(note))
    }

    fn batch_answers(&self, questions: &[Question]) -> Result<Vec<Answer>, Failure> {
        let count = questions.len();
        if !self.decline && self.answer.len() != count {
            return Err(Failure::new(
                "invalid_answer",
                words::wrong_count(count, self.answer.len()),
                words::one_argument_each(),
            ));
        }
        let each = questions.iter().zip(self.batch_notes(count)?).enumerate();
        each.map(|(index, (question, note))| {
            let reply = match self.answer.get(index).map(String::as_str) {
                None => Ok(Reply::skip().with_note(note)),
                Some(word) => read_batch_word(question, word, note),
            };
            let checked = reply.and_then(|reply| question.check(&reply));
            checked.map_err(|why| refusal(Some(index + 1), question, &why))
        })
        .collect()
    }

    /// One for each question. A note with no number is for the first.
    fn batch_notes(&self, count: usize) -> Result<Vec<String>, Failure> {
        let mut notes = vec![Vec::new(); count];
        for note in &self.note {
            let numbered = note.split_once('=');
            let numbered = numbered.and_then(|(number, text)| Some((number.parse().ok()?, text)));
            let (number, text): (usize, _) = numbered.unwrap_or((1, note));
            let slot = notes.get_mut(number.wrapping_sub(1)).ok_or_else(|| {
                Failure::new(
                    "invalid_answer",
                    words::no_such_number(number),
                    words::number_the_note(count),
                )
            })?;
            slot.push(text);
        }
        Ok(notes.iter().map(|lines| lines.join("\n")).collect())
    }
}

fn read_words(question: &Question, typed: &[String]) -> Result<Reply, Invalid> {
    let whole = typed.join(" ");
    match &question.kind {
        Kind::Text(_) => Ok(Reply::text(whole)),
        Kind::Multi { .. } => {
            let picks = typed.iter().map(|name| question.option_named(name));
            Ok(Reply::pick(picks.collect::<Result<Vec<_>, _>>()?))
        }
        Kind::Confirm { word: Some(word) } => match question.option_named(&whole) {
            Ok(pick) => Ok(Reply::pick([pick]).with_word(whole)),
            Err(_) if whole.trim() == word => Ok(Reply::say(Verdict::Yes).with_word(whole)),
            Err(unknown) => match typed.split_first() {
                Some((first, rest))
                    if question
                        .option_named(first)
                        .is_ok_and(|pick| question.word_after(pick).is_some()) =>
                {
                    Ok(Reply::say(Verdict::Yes).with_word(rest.join(" ")))
                }
                _ => Err(unknown),
            },
        },
        _ => Ok(Reply::pick([question.option_named(&whole)?])),
    }
}

fn read_batch_word(question: &Question, word: &str, note: String) -> Result<Reply, Invalid> {
    let is_skip = word == SKIP && question.option_named(word).is_err();
    let reply = match question.kind {
        _ if is_skip && note.is_empty() => Reply::skip(),
        _ if is_skip => return Ok(Reply::text(note)),
        Kind::Multi { .. } => Reply::pick(question.options_named(word)?),
        _ => read_words(question, &[word.to_owned()])?,
    };
    Ok(reply.with_note(note))
}

/// `number` is the question's, in a batch.
fn refusal(number: Option<usize>, question: &Question, why: &Invalid) -> Failure {
    let options = question.options.iter().zip(1..);
    let options =
        common::list(options.map(|(it, number)| format!("{number} {}", one_line(&it.label))));
    let fix = match why {
        Invalid::WrongWord(word) => words::answer_with_word(word),
        _ if question.options.is_empty() => words::answer_with_text(),
        _ if question.custom_reply => words::answer_with_label_or_note(options),
        _ => words::answer_with_label(options),
    };
    let message = number.map_or(why.explain(), |number| {
        words::in_question(number, why.explain())
    });
    Failure::new("invalid_answer", message, fix)
}

fn print_receipt(posting: &Posting, outcome: &Outcome) {
    let (agent, project) = (one_line(&posting.agent), one_line(&posting.project()));
    say(words::sent_to(agent, project));
    for (question, answer) in posting.request.questions().iter().zip(&outcome.answers) {
        let said = answer.in_words(question);
        let said = said.unwrap_or_else(|| words::was_declined().shown());
        let asked = terminal::gist(&question.text, 60);
        say(format_args!("  {asked} → {}", one_line(&said)));
    }
}
