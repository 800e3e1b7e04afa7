//! What the cards of all three terminal hosts do alike.

use super::*;

const HOSTS: [&str; 3] = ["codex-mcp-client", "claude-code", "copilot-cli"];

/// A person at one call's cards.
struct Person {
    client: Client,
    call: u64,
    form: Value,
    _home: Home,
}

impl Person {
    fn asked(host: &str, tool: &str, arguments: Value) -> Self {
        let home = home_with(INSTANT_PERSON);
        let mut client = Client::connect(&home, host, json!({"elicitation": {"form": {}}}));
        let call = client.call(tool, arguments);
        Self {
            form: client.form(),
            client,
            call,
            _home: home,
        }
    }

    /// The message, and all that stands in the field.
    fn sees(&self) -> String {
        format!("{}\n{}", message(&self.form), self.field().1)
    }

    fn field(&self) -> (&String, &Value) {
        let fields = self.form["params"]["requestedSchema"]["properties"].as_object();
        fields.unwrap().iter().next().unwrap()
    }

    /// Picks rows by their values, or types.
    fn send(&mut self, entry: impl Into<Value>) {
        let (key, field) = self.field();
        let entry = match entry.into() {
            one @ Value::String(_) if field["type"] == "array" => json!([one]),
            entry => entry,
        };
        let content = json!({key: entry});
        self.client.accept(&self.form, content);
    }

    fn then(&mut self, entry: impl Into<Value>) -> &mut Self {
        self.send(entry);
        self.form = self.client.form();
        self
    }

    fn enter_alone(&mut self) -> &mut Self {
        self.then(Value::Null)
    }

    fn esc(&mut self) -> &mut Self {
        self.client.reply(&self.form, json!({"action": "cancel"}));
        self.form = self.client.form();
        self
    }

    fn ends_with(&mut self, entry: impl Into<Value>) -> Value {
        self.send(entry);
        self.client.result(self.call)
    }
}

fn plan() -> Value {
    let steps = (1..15).map(|step| format!("{step}. Copy one more of the tables\n\n"));
    let details = format!(
        "## Plan\n\n{}15. **DROP** TABLE orders",
        String::from_iter(steps)
    );
    json!({"question": "Carry out this plan?", "details": details})
}

fn findings() -> String {
    "The build fails on Windows, and two tests are slow. ".repeat(12) + "\n\n"
}

#[test]
fn yes_is_offered_and_taken_only_after_the_last_step_of_a_plan() {
    for host in HOSTS {
        let mut person = Person::asked(host, "ask_confirm", plan());
        assert!(
            person.then("y").sees().contains("Read to the end"),
            "{host}"
        );
        while !person.sees().contains("15. DROP TABLE orders") {
            assert!(!person.sees().contains("y: Yes") && person.sees().contains("n: No"));
            person.enter_alone();
        }
        assert!(person.sees().contains("y: Yes") && person.sees().contains("this plan?"));
        assert_has(
            &person.ends_with("y"),
            json!({"confirmed": true, "message": "The user answered: yes"}),
        );
    }
}

#[test]
fn no_and_other_words_can_be_said_on_the_first_card_of_a_plan() {
    for host in HOSTS {
        let no = Person::asked(host, "ask_confirm", plan()).ends_with("n");
        assert_has(&no, json!({"confirmed": false}));
        let words = Person::asked(host, "ask_confirm", plan()).ends_with("no, upgrade to v2");
        assert_has(
            &words,
            json!({"status": "discussion", "confirmed": null, "answer": "no, upgrade to v2"}),
        );
        assert_says(&words["next_step"], "not a yes");
    }
}

#[test]
fn a_confirmation_word_counts_alone_or_after_y_and_n_still_says_no() {
    let dropping = || json!({"question": "Drop it?", "confirm_word": "orders"});
    for host in HOSTS {
        let asked = || Person::asked(host, "ask_confirm", dropping());
        assert_eq!(asked().ends_with("orders")["confirmed"], true);
        assert_eq!(asked().then("y").ends_with("orders")["confirmed"], true);
        assert_eq!(asked().then("y").ends_with("n")["confirmed"], false);
        assert_eq!(asked().then("y").ends_with("y")["confirmed"], Value::Null);
    }
}

#[test]
fn the_question_is_on_the_card_after_long_findings_and_the_result_says_what_was_seen() {
    let question = format!("{}Which should I fix first?", findings().repeat(3));
    let arguments = json!({"question": question, "options": ["Build", "Tests"]});
    for host in HOSTS {
        let mut hasty = Person::asked(host, "ask_choice", arguments.clone());
        assert!(
            message(&hasty.form).contains("Which should I fix first?"),
            "{host}"
        );
        assert!(!hasty.sees().contains("http"));
        assert_says(&hasty.ends_with("Tests")["message"], "seen only part");

        let mut thorough = Person::asked(host, "ask_choice", arguments.clone());
        thorough.then("Read it all here");
        while thorough.sees().contains("Read on") {
            thorough.enter_alone();
        }
        assert_has(
            &thorough.ends_with("2"),
            json!({"message": "The user answered: Tests"}),
        );
    }
}

#[test]
fn markdown_is_plain_text_and_the_card_says_when_it_expires() {
    let question = "## Next\n**注意：**run **this**?\n```sh\n# rm *.log\n```";
    for host in HOSTS {
        let person = Person::asked(host, "ask_text", json!({"question": question}));
        assert!(
            person
                .sees()
                .starts_with("Next\n注意：run this?\n# rm *.log\n"),
            "{}",
            person.sees()
        );
        assert!(person.sees().contains("Open until "));
    }
}

#[test]
fn a_seven_line_question_with_four_described_options_is_one_card() {
    let option =
        |name| json!({"label": name, "description": "Has its own data centre, near most users"});
    let question = format!("{}Where?", "Some background.\n".repeat(6));
    let arguments = json!({"question": question, "options": (["A", "B", "C", "D"].map(option))});
    let mut person = Person::asked(HOSTS[0], "ask_choice", arguments);
    assert!(message(&person.form).starts_with(&question));
    assert_eq!(
        person.field().1["enum"],
        json!(["A", "B", "C", "D", "Add a note", "Custom reply"])
    );
    assert_has(
        &person.ends_with("D"),
        json!({"message": "The user answered: D"}),
    );
}

#[test]
fn an_option_keeps_its_number_on_every_card() {
    let options = Value::from_iter((b'a'..=b'y').map(|it| format!("Region {}", it as char)));
    for host in [HOSTS[0], HOSTS[2]] {
        let arguments = json!({"question": "Where?", "options": options});
        let mut person = Person::asked(host, "ask_choice", arguments.clone());
        assert!(
            person.enter_alone().sees().contains("15. Region o"),
            "{}",
            person.sees()
        );
        assert!(
            person
                .then("26")
                .sees()
                .contains("\"26\" is not one of the options")
        );
        assert_eq!(person.ends_with("15")["answer"], "Region o");
        let several = Person::asked(host, "ask_multi_select", arguments).ends_with("1, 25");
        assert_eq!(several["selected"], json!(["Region a", "Region y"]));
    }
    // In a list, Codex would put a 2 before the 4.
    let numbers = json!({"question": "How many workers?", "options": ["2", "4", "8"]});
    assert_eq!(
        Person::asked(HOSTS[0], "ask_choice", numbers).ends_with("2")["answer"],
        "2"
    );
}

#[test]
fn among_numbers_a_number_that_is_no_label_picks_nothing() {
    let arguments =
        json!({"question": "Workers?", "options": ["4", "2", "1", "8"], "default": "8"});
    let mut person = Person::asked(HOSTS[0], "ask_choice", arguments);
    assert!(
        person
            .sees()
            .starts_with("Workers?\n8 (recommended)\n4\n2\n1\n")
    );
    assert_has(
        &person.ends_with("3"),
        json!({"status": "discussion", "answer": "3"}),
    );
}

#[test]
fn a_pick_carries_a_note_and_esc_in_a_box_goes_back() {
    for host in HOSTS {
        let mut person = Person::asked(host, "ask_choice", package_manager());
        person
            .then("Add a note")
            .esc()
            .then("Add a note")
            .then("pin it to 9");
        assert!(person.sees().contains("Note: pin it to 9"));
        assert_has(
            &person.ends_with("pnpm"),
            json!({"answer": "pnpm", "free_text": "pin it to 9"}),
        );
    }
    let mut person = Person::asked(HOSTS[0], "ask_choice", package_manager());
    assert_eq!(
        person.then("Custom reply").esc().ends_with("npm")["answer"],
        "npm"
    );
}

#[test]
fn a_multi_select_takes_a_custom_reply_or_a_note() {
    let arguments = json!({"question": "Which?", "options": ["a", "b", "c"], "min": 2});
    for host in &HOSTS[..2] {
        let words = Person::asked(host, "ask_multi_select", arguments.clone())
            .then("Custom reply")
            .ends_with("none yet");
        assert_has(
            &words,
            json!({"status": "discussion", "answer": "none yet"}),
        );
    }
    let mut checklist = Person::asked(HOSTS[0], "ask_multi_select", arguments.clone());
    let noted = checklist
        .then("a")
        .then("Add a note")
        .then("c first")
        .then("c")
        .ends_with("Done");
    assert_has(
        &noted,
        json!({"selected": ["a", "c"], "free_text": "c first"}),
    );

    let mut person = Person::asked(HOSTS[1], "ask_multi_select", arguments);
    assert!(
        person
            .then(json!(["a"]))
            .sees()
            .contains("Pick at least 2.")
    );
    let noted = person
        .then(json!(["a", "c", "Custom reply"]))
        .ends_with("c first");
    assert_has(
        &noted,
        json!({"selected": ["a", "c"], "free_text": "c first"}),
    );
}

#[test]
fn words_on_a_card_that_shows_no_ticks_send_none() {
    let question = format!("{}Which?", findings().repeat(3));
    let arguments = json!({"question": question, "options": ["a", "b"]});
    let mut person = Person::asked(HOSTS[0], "ask_multi_select", arguments);
    let result = person
        .then("a")
        .then("Read it all here")
        .ends_with("neither, then");
    assert_has(&result, json!({"status": "discussion", "selected": []}));
}

#[test]
fn a_batch_has_back_and_loses_no_answer_on_the_way() {
    let questions = json!([package_manager(), {"question": "Name?"}, package_manager()]);
    for host in HOSTS {
        let mut person = Person::asked(host, "ask_questions", json!({"questions": questions}));
        person.then("npm").then("shop").then("Back");
        assert!(person.sees().contains("shop"), "{}", person.sees());
        assert!(person.then("<").then("pnpm").sees().contains("3 of 3"));
        let answers = person.then("Back").then(">").ends_with("npm")["answers"].take();
        let said = Value::from_iter(
            answers
                .as_array()
                .unwrap()
                .iter()
                .map(|it| it["answer"].clone()),
        );
        assert_eq!(said, json!(["pnpm", "shop", "npm"]));
    }
}

#[test]
fn a_sign_that_the_card_does_not_offer_is_an_answer() {
    for sign in ["<", "?", "+"] {
        let mut person =
            Person::asked(HOSTS[0], "ask_text", json!({"question": "Which operator?"}));
        assert_eq!(person.ends_with(sign)["answer"], sign);
    }
}
