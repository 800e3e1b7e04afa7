//! Version 1 of questions and answers, as they are stored and as `--json` prints them.
//!
//! A change to an inner type does not compile until its shape here says what becomes of it.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{
    Answer, Choice, Kind, NumberRange, Outcome, Question, Request, Status, TextField, Tool,
    Verdict, Via,
};

macro_rules! stored_as {
    ($($inner:ty: $shape:ty),+) => {$(
        impl Serialize for $inner {
            fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                <$shape>::serialize(self, to)
            }
        }
        impl<'de> Deserialize<'de> for $inner {
            fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                <$shape>::deserialize(from)
            }
        }
    )+};
}
stored_as!(
    Request: Request1, Question: Question1, Kind: Kind1, TextField: TextField1,
    NumberRange: NumberRange1, Choice: Choice1, Answer: Answer1, Outcome: Outcome1
);

#[derive(Serialize, Deserialize)]
#[serde(remote = "Request")]
struct Request1 {
    tool: Tool,
    #[serde(deserialize_with = "read_questions")]
    questions: Vec<Question>,
    #[serde(skip)]
    confidential: bool,
}

fn read_questions<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Question>, D::Error> {
    let mut questions = Vec::<Question>::deserialize(from)?;
    if questions.is_empty() {
        return Err(de::Error::invalid_length(0, &"a question"));
    }
    // A confirmation is stored with only its labels, in either order.
    for question in questions.iter_mut().filter(|it| it.is_confirmation()) {
        for option in &mut question.options {
            option.verdict = Verdict::named(&option.label);
        }
    }
    Ok(questions)
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Question")]
struct Question1 {
    header: Option<String>,
    text: String,
    kind: Kind,
    options: Vec<Choice>,
    custom_reply: bool,
    takes_note: bool,
    last_time: Vec<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Kind", tag = "type", rename_all = "snake_case")]
enum Kind1 {
    Choice,
    Multi {
        min: usize,
        max: usize,
    },
    Confirm {
        word: Option<String>,
    },
    Text(TextField),
    CheckIn {
        difficulties: Option<String>,
        conversation: String,
    },
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "TextField")]
struct TextField1 {
    placeholder: Option<String>,
    default: Option<String>,
    secret: bool,
    number: Option<NumberRange>,
    min_length: Option<usize>,
    max_length: Option<usize>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "NumberRange")]
struct NumberRange1 {
    whole: bool,
    min: Option<f64>,
    max: Option<f64>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Choice")]
struct Choice1 {
    label: String,
    description: Option<String>,
    preview: Option<String>,
    recommended: bool,
    #[serde(skip)]
    verdict: Option<Verdict>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Answer")]
struct Answer1 {
    status: Status,
    answer: Option<String>,
    selected: Vec<String>,
    free_text: Option<String>,
    confirmed: Option<bool>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Outcome")]
struct Outcome1 {
    via: Via,
    answers: Vec<Answer>,
    detail: Option<String>,
}
