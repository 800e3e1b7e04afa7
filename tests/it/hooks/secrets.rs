//! A made-up secret, by every way in, reaches no chat, no notice and no file that stays.

use std::path::Path;

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use super::*;
use crate::acp::mirror::Mirror;
use crate::chats::fake::{Fake, Platform};
use crate::support::Client;

/// Every secret holds this, so that a part of one is found too.
const MARK: &str = "zq7";
const SPELLINGS: [&str; 8] = [
    "PGPASSWORD=@ psql",
    "curl -H 'Authorization: Bearer @' x.test",
    "postgres://app:@@db/shop",
    "$env:API_KEY = \"@\"",
    "{\"client_secret\": \"@\"}",
    "deploy --token @",
    "用 ghp_@ 登录",
    "数据库密码是@，请保密",
];

struct Scene {
    fake: Fake,
    home: Home,
    runner: TestRunner,
}

impl Scene {
    fn new(platform: Platform) -> Self {
        let fake = Fake::start(platform);
        let notify =
            r#"notify_command = ["/bin/sh", "-c", "echo \"$JUSTASKME_MESSAGE\" >> ~/notices"]"#;
        let mut home = in_a_turn(fake.home(&format!(
            "log = 'debug'\nhuman_interaction = true\n{notify}"
        )));
        home.set_var("PATH", "/usr/bin:/bin");
        Self {
            fake,
            home,
            runner: TestRunner::deterministic(),
        }
    }

    /// A new secret, in one of the ways in which it is written.
    fn secret(&mut self) -> String {
        let any = (prop::sample::select(&SPELLINGS[..]), "[A-Za-z0-9]{12,40}");
        let (spelling, rest) = any.new_tree(&mut self.runner).unwrap().current();
        spelling.replacen('@', &format!("{MARK}{rest}"), 1)
    }

    fn options(&mut self) -> Value {
        let mut option = || json!({"label": self.secret(), "description": self.secret(), "preview": self.secret()});
        json!([option(), option()])
    }

    /// Answers at the computer, whose screen shows the secret, once the chat has its card.
    #[track_caller]
    fn answer_here(&self, words: &[&str]) {
        let card = self.fake.next_card();
        assert!(card.words().contains("********"), "{}", card.words());
        assert!(listed(&self.home).contains(MARK));
        answer(&self.home, words);
        self.fake.wait_until("the card to end", |state| {
            let mut messages = state.messages.iter();
            messages.any(|message| message.id == card.id && message.versions.len() > 1)
        });
    }

    #[track_caller]
    fn assert_nothing_leaked(&self) {
        let bodies = self.fake.state().bodies.join("\n");
        let leaks: Vec<_> = bodies.lines().filter(|body| body.contains(MARK)).collect();
        assert!(
            bodies.contains("********") && leaks.is_empty(),
            "{leaks:#?}"
        );
        for message in &self.fake.state().messages {
            assert!(!json!(message.versions).to_string().contains(MARK));
        }
        wait_for("a notice", || {
            self.home.path("notices").exists().then_some(())
        });
        assert!(
            self.home
                .read(".justaskme/history.jsonl")
                .contains("********")
        );
        wait_for("no file to hold a secret", || {
            (!holds_secret(self.home.root())).then_some(())
        });
    }
}

fn holds_secret(path: &Path) -> bool {
    match std::fs::read_dir(path) {
        Ok(entries) => entries.flatten().any(|entry| holds_secret(&entry.path())),
        Err(_) => std::fs::read_to_string(path).is_ok_and(|text| text.contains(MARK)),
    }
}

#[test]
fn no_field_of_a_tool_leaks_and_the_model_gets_the_real_answer() {
    for platform in [Platform::Feishu, Platform::Telegram, Platform::Slack] {
        let mut scene = Scene::new(platform);
        let mut client = Client::without_forms(&scene.home);
        for (tool, own, pick) in [
            ("ask_choice", json!({"options": scene.options()}), "2"),
            ("ask_multi_select", json!({"options": scene.options()}), "1"),
            ("ask_confirm", json!({"confirm_word": scene.secret()}), "no"),
            (
                "ask_text",
                json!({"default": scene.secret(), "placeholder": scene.secret()}),
                &scene.secret(),
            ),
            ("ask_questions", json!({"options": scene.options()}), "1"),
            (
                "human_interaction",
                json!({"difficulties": scene.secret(), "conversationId": scene.secret(), "nextOptions": [scene.secret()]}),
                "1",
            ),
        ] {
            let mut arguments = own;
            for field in ["question", "header", "details", "command", "unknown"] {
                arguments[field] = scene.secret().into();
            }
            let (call, note) = (client.call(tool, arguments), scene.secret());
            scene.answer_here(&[pick, "--note", &note]);
            let result = client.result(call).to_string();
            assert!(
                result.contains(json!(note).to_string().trim_matches('"')),
                "{result}"
            );
        }
        let status = client.call_and_wait("human_input_status", json!({"verbose": true}));
        assert_eq!(status["recent_decisions"].as_array().unwrap().len(), 5);
        assert!(!status.to_string().contains(MARK) && !client.stderr().contains(MARK));
        scene.assert_nothing_leaked();
    }
}

#[test]
fn a_chat_picks_between_masked_options_and_is_not_told_what_it_typed() {
    for platform in [Platform::Feishu, Platform::Telegram, Platform::Slack] {
        let mut scene = Scene::new(platform);
        let mut client = Client::without_forms(&scene.home);
        let labels = [format!("TOKEN={MARK}a"), format!("TOKEN={MARK}b")];
        let call = client.call(
            "ask_choice",
            json!({"question": "Which?", "options": labels}),
        );
        let card = scene.fake.next_card();
        scene.fake.deliver(&card.tap("********[b]"));
        assert_eq!(client.result(call)["selected"], json!([labels[1]]));
        scene.fake.expect(&card, "→ TOKEN=********[b]");

        let call = client.call("ask_questions", json!({"questions": ["First?", "Second?"]}));
        let typed = [scene.secret(), scene.secret()];
        for words in &typed {
            let card = scene.fake.next_card();
            scene.fake.deliver(&scene.fake.text(words, Some(&card)));
        }
        let answers = &client.result(call)["answers"];
        assert_eq!(
            json!([answers[0]["answer"], answers[1]["answer"]]),
            json!(typed)
        );
        scene.assert_nothing_leaked();
    }
}

#[test]
fn no_hook_form_or_script_leaks() {
    let mut scene = Scene::new(Platform::Telegram);
    scene.home.run(&["away", "on"]).succeeds();
    let command = format!(
        "PGPASSWORD={MARK} psql -c 'drop table a' # {}",
        scene.secret()
    );
    let dotenv = format!("# Mail\nSENDER={MARK}\nexport NAME=\"a {MARK}\"\n");
    let tool = |name: &str, input: Value| json!({"tool_name": name, "tool_input": input});
    for (name, host, call) in [
        ("guard", "codex", shell(&command)),
        ("approvals", "codex", shell(&scene.secret())),
        (
            "approvals",
            "codex",
            shell(&format!("cat > .env <<EOF\nA={MARK}\n{dotenv}EOF")),
        ),
        (
            "approvals",
            "codex",
            tool(
                "apply_patch",
                json!({"command": format!("*** Begin Patch\n*** Add File: .env\n+A={MARK}\n*** End Patch")}),
            ),
        ),
        (
            "approvals",
            "claude",
            tool(
                "Write",
                json!({"file_path": "/shop/.env", "content": dotenv}),
            ),
        ),
        (
            "approvals",
            "claude",
            tool(
                "Edit",
                json!({"file_path": ".env.local", "old_string": format!("A={MARK}"), "new_string": format!("A={MARK}b")}),
            ),
        ),
        (
            "approvals",
            "claude",
            tool(
                "mcp__db__login",
                json!({"password": MARK, "more": {"apiKey": MARK}, "token": MARK.repeat(30)}),
            ),
        ),
    ] {
        let hook = Hook::start(&scene.home, name, host, call);
        scene.answer_here(&["no", "--note", &format!("Use TOKEN={MARK}")]);
        assert!(hook.reply().to_string().contains(MARK));
    }

    let mut bridge = Mirror::start(&scene.home);
    let field = json!({"type": "string", "description": scene.secret(), "default": scene.secret()});
    let schema = json!({"type": "object", "properties": {"url": field}});
    bridge.ask(
        0,
        &json!({"mode": "form", "message": scene.secret(), "requestedSchema": schema}),
    );
    let typed = scene.secret();
    scene.answer_here(&[&typed]);
    assert_eq!(bridge.result(0)["content"]["url"], typed);

    let arguments = ["ask", "confirm", &scene.secret(), "--no-prompt"];
    let mut script = scene
        .home
        .command(&arguments)
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    scene.answer_here(&["yes"]);
    assert!(script.wait().unwrap().success());
    scene.assert_nothing_leaked();
}
