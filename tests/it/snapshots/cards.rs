//! Each kind of question as each host, the terminal and each chat are given it.

use serde_json::{Value, json};

use super::{Transcript, pin};
use crate::support::{Client, Home};

const SETTINGS: &str = "auto_reject_ms = 0\ntyping_guard_ms = 0\nnotify = false\nhuman_interaction = true\nfallback = 'return'\n";

/// Our words follow the question's language, so each language asks in its own.
fn questions(language: &str) -> Vec<(&'static str, Value)> {
    let say = |english, chinese| if language == "zh" { chinese } else { english };
    let which = say("Which package manager?", "用哪个包管理器？");
    let options = json!([
        {"label": "npm", "description": say("Comes with Node", "Node 自带")},
        {"label": "pnpm", "preview": "pnpm add zod"},
    ]);
    let many = Value::from_iter((1..=12).map(|number| format!("r{number}")));
    let name = say("What name?", "叫什么名字？");
    let drop = say("Drop the table?", "要删除这张表吗？");
    vec![
        (
            "ask_choice",
            json!({"question": which, "options": options, "default": "pnpm"}),
        ),
        (
            "ask_choice",
            json!({"question": which, "options": many, "allow_free_text": false}),
        ),
        (
            "ask_multi_select",
            json!({"question": which, "options": options, "min": 0}),
        ),
        (
            "ask_confirm",
            json!({"question": drop, "default": true, "confirm_word": "orders"}),
        ),
        (
            "ask_confirm",
            json!({"question": format!("{drop}\n").repeat(20)}),
        ),
        (
            "ask_text",
            json!({"question": name, "default": "shop", "placeholder": "a-z"}),
        ),
        (
            "ask_questions",
            json!({"questions": [
                {"question": which, "header": "JS", "options": options, "multi_select": true},
                {"question": name},
            ]}),
        ),
        (
            "human_interaction",
            json!({
                "summary": say("Moved the posts.", "文章已迁移。"),
                "difficulties": say("One image was missing.", "少了一张图。"),
                "nextOptions": [say("Deploy", "部署")],
            }),
        ),
    ]
}

impl Transcript {
    fn lines(&mut self, text: &str) {
        self.text += &format!("{text}\n");
    }

    fn form(&mut self, params: &Value) {
        self.lines(params["message"].as_str().unwrap());
        for (key, field) in params["requestedSchema"]["properties"].as_object().unwrap() {
            self.lines(&format!("  {key} = {field}"));
        }
        self.lines("");
    }
}

#[test]
fn each_host_gets_cards_that_it_can_draw() {
    pin("cards", |transcript| {
        let home = Home::new();
        home.configure(SETTINGS);
        for (host, revision, elicitation) in [
            ("codex-mcp-client", "2025-06-18", json!({"form": {}})),
            ("codex-in-an-editor", "2025-06-18", json!({"form": {}})),
            ("claude-code", "2025-11-25", json!({"form": {}})),
            ("copilot-cli", "2025-11-25", json!({"form": {}})),
            ("new-host", "2025-11-25", json!({"form": {}})),
            ("old-host", "2025-06-18", json!({})),
        ] {
            let mut client = Client::spawn(&mut home.command(&["serve"]));
            let mut capabilities = json!({"elicitation": elicitation});
            if host.ends_with("editor") {
                capabilities["extensions"] = json!({"openai/form": {}});
            }
            client.initialize(host, revision, capabilities);
            for (tool, arguments) in questions(transcript.language) {
                transcript.heading(&format!("{host}: {tool}"));
                let call = client.call(tool, arguments);
                let form = client.form();
                transcript.form(&form["params"]);
                client.reply(&form, json!({"action": "cancel"}));
                client.result(call);
            }
        }
    });
}

#[test]
fn the_terminal_lists_answers_and_remembers_each_kind() {
    let answers = ["bun", "r3", "--none", "yes", "no", "shop", "1,2 -", "--end"];
    pin("terminal", |transcript| {
        let home = Home::new();
        home.configure(SETTINGS);
        let mut client = Client::with_forms(&home);
        for ((tool, arguments), answer) in questions(transcript.language).into_iter().zip(answers) {
            let call = client.call(tool, arguments);
            client.form();
            let listed = home.run(&["inbox", "--json"]).json();
            let id = listed["items"][0]["id"].as_str().unwrap();
            transcript.run(&home, "inbox --list");
            if transcript.run(&home, &format!("answer {id} {answer}")).code != Some(0) {
                transcript.run(&home, &format!("answer {id} --decline --note later"));
            }
            client.result(call);
            transcript.run(&home, &format!("answer {id} --decline"));
            transcript.text = transcript.text.replace(id, "[ID]");
        }
        for arguments in [
            "history",
            "history -n 1",
            "history clear",
            "history",
            "inbox --list",
            "answer 3f9a yes",
            "ask confirm Go? --no-prompt",
            "ask choice Which? -o a",
            "ask choice Which? -o a -o a",
            "ask choice Which? -o a -o b --default c",
            "ask choice Which? -o a -o b --describe c text",
            "ask multi Which? -o a -o b --max 3",
        ] {
            transcript.run(&home, arguments);
        }
    });
}

#[cfg(feature = "chats")]
#[test]
fn each_chat_gets_a_card_for_each_kind_and_its_ending() {
    use crate::chats::fake::{Feishu, Slack, Telegram};
    pin_chat(Feishu, "feishu setup --app-id cli_a");
    pin_chat(Telegram, "telegram setup");
    pin_chat(Slack, "slack setup");
}

#[cfg(feature = "chats")]
fn pin_chat(platform: crate::chats::fake::Platform, setup: &str) {
    pin(&platform.id(), |transcript| {
        let fake = crate::chats::fake::Fake::start(platform);
        let home = fake.home("human_interaction = true\n");
        let mut client = Client::without_forms(&home);
        let withdrawn = if transcript.language == "zh" {
            "已撤回"
        } else {
            "Withdrawn"
        };
        for (tool, arguments) in questions(transcript.language) {
            transcript.heading(tool);
            let call = client.call(tool, arguments);
            let card = fake.next_card();
            transcript.lines(&card.screen());
            client.cancel(call);
            transcript.lines(&format!(
                "---\n{}\n",
                fake.expect(&card, withdrawn).screen()
            ));
        }
        for command in ["off", "off", "test"] {
            transcript.run(&home, &format!("{} {command}", platform.id()));
        }
        transcript.run(&home, setup);
    });
}
