//! Which language a card's own words are in. What the model reads never depends on a setting.

use super::*;

fn rows(settings: &str, question: &str) -> Value {
    let home = home_with(settings);
    let mut client = Client::with_forms(&home);
    client.call(
        "ask_confirm",
        json!({"question": question, "default": true}),
    );
    let rows = field(&client.form(), "confirm")["oneOf"].clone();
    json!([rows[0]["title"], rows[1]["title"]])
}

#[test]
fn a_card_follows_the_questions_main_language_unless_the_user_chose_one() {
    let (english, chinese) = (
        json!(["No", "Yes (recommended)"]),
        json!(["否", "是（推荐）"]),
    );
    for (settings, question, expected) in [
        ("", "Should I delete the folder 文档?", &english),
        ("", "运行 `git push --force origin main` 吗？", &chinese),
        ("", "本番環境の設定を変更しますか？", &english),
        ("language = 'zh'", "Delete it?", &chinese),
        ("language = 'en'", "要删除吗？", &english),
    ] {
        assert_eq!(&rows(settings, question), expected, "{settings} {question}");
    }
}

#[test]
fn the_tools_and_their_results_are_the_same_in_either_language() {
    let seen = ["en", "zh"].map(|language| {
        let home = home_with(&format!(
            "language = '{language}'\nfallback = 'http'\nhistory = false"
        ));
        let mut client = Client::without_forms(&home);
        let list = client.request("tools/list", json!({}));
        let mut seen = vec![client.response(list)];
        for (tool, arguments) in [
            ("ask_multi_select", package_manager()),
            ("ask_confirm", json!({"question": "Go?", "default": true})),
            ("ask_confirm", json!({"question": "继续吗？"})),
            ("ask_choice", json!({"question": "Which?", "options": "a"})),
        ] {
            let result = client.call_and_wait(tool, arguments);
            let result = with(result, "question_id", "");
            seen.push(with(with(result, "elapsed_ms", 0), "form_url", ""));
        }
        seen
    });
    assert_says(&seen[1][1]["message"], "No browser could be opened");
    assert_eq!(seen[0], seen[1]);
}
