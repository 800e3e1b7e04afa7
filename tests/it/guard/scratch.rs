//! Which files count as the agent's own. The test writes Claude Code's transcript, and the tests
//! in the real hosts show that it and Codex's rollout look like that.

use std::fs;
use std::io::Write;

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use super::Fixture;

const TEXT: &str = "import shop\n\n\tprint(shop.total())\n";
const HEREDOC: &str = "cat > try.py <<'EOF'\nimport shop\n\n\tprint(shop.total())\nEOF";

fn minutes_on(minutes: i64) -> Timestamp {
    Timestamp::now() + SignedDuration::from_mins(minutes)
}

impl Fixture {
    /// A tool call that began and ended so many minutes from now.
    fn note_call(&self, input: Value, result: Value, [began, ended]: [i64; 2]) {
        let call = json!({"type": "tool_use", "id": "one", "input": input});
        let done = json!({"type": "tool_result", "tool_use_id": "one"});
        let mut options = fs::File::options();
        let file = options
            .append(true)
            .create(true)
            .open(self.home.path("talk.jsonl"));
        let call = json!({"timestamp": minutes_on(began), "message": {"content": [call]}});
        let done = json!({"timestamp": minutes_on(ended), "message": {"content": [done]}, "toolUseResult": result});
        writeln!(file.unwrap(), "{call}\n{done}").unwrap();
    }

    fn note_command(&self, command: &str, minutes: [i64; 2]) {
        self.note_call(json!({"command": command}), json!({}), minutes);
    }

    fn note_write(&self, name: &str, kind: &str, minutes: [i64; 2]) {
        let lines: Vec<String> = TEXT.lines().map(|line| format!("+{line}")).collect();
        let result = json!({
            "type": kind, "filePath": self.project.join(name), "content": TEXT,
            "structuredPatch": [{"lines": lines}], "userModified": false,
        });
        self.note_call(json!({}), result, minutes);
    }

    fn passes(&self, line: &str) -> bool {
        self.hook("Bash", line)["permissionDecision"].is_null()
    }
}

const NOW: [i64; 2] = [-1, 1];

fn with_a_try(note: impl FnOnce(&Fixture)) -> Fixture {
    let fixture = Fixture::bare();
    fixture.write("try.py", TEXT);
    note(&fixture);
    fixture
}

#[test]
fn a_file_that_the_agent_wrote_goes_with_no_question_but_with_a_copy() {
    for fixture in [
        with_a_try(|fixture| fixture.note_write("try.py", "create", NOW)),
        with_a_try(|fixture| fixture.note_command(HEREDOC, NOW)),
    ] {
        assert!(fixture.passes("rm try.py"));
        let path = fixture.project.join("try.py");
        fs::remove_file(&path).unwrap();
        let id = fixture.copies()[0]["id"].as_str().unwrap().to_owned();
        fixture.home.run(&["restore", &id]).succeeds();
        assert_eq!(fs::read_to_string(path).unwrap(), TEXT);
    }
}

#[test]
fn a_file_that_the_person_had_a_hand_in_is_held() {
    type Story = fn(&Fixture);
    let stories: [(&str, Story); 9] = [
        ("no call is about it", |fixture| {
            fixture.note_command("ls", NOW)
        }),
        ("it was saved while a command named it", |fixture| {
            fixture.note_command("sleep 60; python try.py", NOW);
        }),
        ("the agent wrote another file", |fixture| {
            fixture.note_write("web/try.py", "create", NOW);
        }),
        ("the agent rewrote the person's file", |fixture| {
            fixture.note_write("try.py", "update", NOW);
        }),
        ("a command wrote over the person's file", |fixture| {
            fixture.note_command(HEREDOC, [1, 2]);
        }),
        ("an older file was moved there", |fixture| {
            fixture.note_write("try.py", "create", [1, 2]);
        }),
        ("it was saved after the agent wrote it", |fixture| {
            fixture.note_write("try.py", "create", [-2, -1]);
        }),
        ("the person added a line", |fixture| {
            fixture.write("try.py", &format!("{TEXT}# Mine.\n"));
            fixture.note_write("try.py", "create", NOW);
        }),
        ("the agent copied the person's file", |fixture| {
            fixture.note_command("cp mine.py try.py", NOW);
        }),
    ];
    for (story, note) in stories {
        assert!(!with_a_try(note).passes("rm try.py"), "{story}");
    }
}

#[test]
fn any_other_harm_in_the_line_is_still_held() {
    let fixture = with_a_try(|fixture| fixture.note_write("try.py", "create", NOW));
    fixture.files("notes.txt");
    for number in 0..11 {
        let name = format!("feature/{number}.py");
        fixture.write(&name, TEXT);
        fixture.note_write(&name, "create", NOW);
    }
    assert!(fixture.passes("rm try.py feature/1.py"));
    for line in [
        "rm try.py notes.txt",
        "rm try.py $other",
        "rm try.py; git push --force origin main",
        "rm -r feature",
    ] {
        assert!(!fixture.passes(line), "{line}");
    }
}
