//! The rule and the skills.

use super::*;

const AGENTS: &str = ".codex/AGENTS.md";
const END: &str = "<!-- just-ask-me:ask-with-card:end -->";

#[test]
fn a_missing_rule_is_added_after_the_users_text_with_a_backup() {
    let home = installed(&[]);
    home.write(AGENTS, "Mine.\n");
    warning(&home, "codex.rule")
        .says("AGENTS.md: the rule is missing")
        .yields_to_fix();
    assert!(home.read(AGENTS).starts_with("Mine.\n\n<!--"));
    let backups = home.run(&["backups", "--json"]).json();
    assert_eq!(backups["items"].as_array().unwrap().len(), 2, "{backups}");
}

#[test]
fn an_outdated_rule_is_updated() {
    let home = installed(&[]);
    prepend(&home, AGENTS, "Mine.\n\n");
    replace(&home.path(AGENTS), END, &format!("- An older line.\n{END}"));
    warning(&home, "codex.rule")
        .points_at(AGENTS, ":start")
        .says("outdated")
        .yields_to_fix();
}

#[test]
fn a_rule_with_windows_line_endings_is_current() {
    let home = installed(&[]);
    home.write(AGENTS, home.read(AGENTS).replace('\n', "\r\n"));
    assert_healthy(&home);
}

#[test]
fn a_rule_hidden_by_an_override_file_is_added_to_that_file() {
    let home = installed(&[]);
    home.write(".codex/AGENTS.override.md", " \n");
    assert_healthy(&home);
    home.write(".codex/AGENTS.override.md", "For today.\n");
    warning(&home, "codex.rule")
        .says("AGENTS.override.md hides AGENTS.md")
        .yields_to_fix();
}

#[test]
fn a_lost_marker_is_named_and_stops_a_repair() {
    let home = installed(&[]);
    replace(&home.path(AGENTS), END, "");
    fs::remove_file(home.path(PROGRAM)).unwrap();
    warning(&home, "codex.rule").points_at(AGENTS, ":start");
    finding(&home, &["--fix"], "codex.repair", "fail").points_at(AGENTS, ":start");
    append(&home, AGENTS, END);
    failure(&home, "codex.program").yields_to_fix();
}

#[test]
fn no_rules_is_respected_by_the_check_and_by_a_repair() {
    let home = installed(&["--no-rules"]);
    fs::remove_file(home.path(PROGRAM)).unwrap();
    finding(&home, &["--fix"], "codex.rule", "skip").says("--no-rules");
    home.child(AGENTS).assert(missing());
    assert_healthy(&home);
}

#[test]
fn a_second_copy_of_a_skill_is_switched_off() {
    let home = installed(&[]);
    let skill = home.read(".justaskme/plugin/skills/discuss-with-me/SKILL.md");
    home.write(".agents/skills/.hidden/SKILL.md", &skill);
    assert_healthy(&home);
    home.write(".agents/skills/team/talk/SKILL.md", &skill);
    let found = warning(&home, "codex.skills")
        .says("talk")
        .says("second skill named discuss-with-me");
    append(&home, CONFIG, &found.lines());
    assert_healthy(&home);
}

#[test]
fn a_skill_of_the_original_is_migrated() {
    let home = installed(&[]);
    let skill = "---\nname: discussion-mode\n---\nUse human_input.\n";
    home.write(
        ".codex/skills/discussion-mode.bak-20260101-000000/SKILL.md",
        skill,
    );
    warning(&home, "codex.skills")
        .says("discussion-mode.bak")
        .yields_to_its_command();
}

#[test]
fn a_deleted_skill_comes_back_and_an_edited_one_stays() {
    let home = installed(&["--direct"]);
    let edited = ".codex/skills/discuss-with-me/SKILL.md";
    append(&home, edited, "Be brief.\n");
    assert_healthy(&home);
    fs::remove_dir_all(home.path(".codex/skills/ask-with-card")).unwrap();
    warning(&home, "codex.skills")
        .says("ask-with-card is missing")
        .yields_to_fix();
    assert!(home.read(edited).ends_with("Be brief.\n"));
}

#[test]
fn a_skill_that_an_older_version_wrote_is_updated() {
    use sha2::{Digest, Sha256};

    let home = installed(&["--direct"]);
    let skill = ".codex/skills/ask-with-card/SKILL.md";
    let digest = |text: &str| {
        String::from_iter(
            Sha256::digest(text)
                .iter()
                .map(|byte| format!("{byte:02x}")),
        )
    };
    let (current, older) = (home.read(skill), "An older text.\n");
    home.write(skill, older);
    replace(&receipt(&home), &digest(&current), &digest(older));
    warning(&home, "codex.skills")
        .says("SKILL.md is outdated")
        .yields_to_fix();
    assert_eq!(home.read(skill), current);
}
