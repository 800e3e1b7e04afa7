//! What `guard check` says, to a person and to a program.

use serde_json::json;

use super::Fixture;

fn said(fixture: &Fixture, line: &str) -> String {
    let run = fixture.home.run(&["guard", "check", line]).succeeds();
    run.stdout
        .replace(fixture.home.root().to_str().unwrap(), "~")
}

const MANY: &str = "rm -rf drafts .env ../other/wip.txt dist; git checkout .; git branch -D topic; \
    rm \"$OLD\"; git push --force origin main";

#[test]
fn the_card_names_every_danger_in_the_line() {
    let mut fixture = Fixture::with_neighbours();
    let topic = fixture.git("rev-parse --short=7 topic");
    let topic = topic.trim();
    let expected = format!(
        "Held until you say yes:
- **Outside the project.** Deletes `~/code/other/wip.txt`, which Git cannot bring back.
- Discards the uncommitted changes to 1 file in `~/code/shop`: `src/app.js`
- Deletes `~/code/shop/drafts`, with 2 files that Git cannot bring back: `plan.md`, `图.txt`
- Deletes `~/code/shop/.env`, which Git cannot bring back.
- Loses 1 commit that only `topic` has, in `~/code/shop`: `{topic} Add topic`
- `rm $OLD`: What this deletes or discards is known only when it runs.
- `git push --force origin main`: This overwrites or deletes history in the remote repository.
"
    );
    assert_eq!(said(&fixture, MANY), expected);

    fixture.home.set_var("LANG", "zh_CN.UTF-8");
    let chinese = said(&fixture, MANY);
    assert_eq!(chinese.lines().count(), expected.lines().count());
    let drafts = "- 删除 `~/code/shop/drafts`，其中 2 个文件无法用 Git 找回：`plan.md`、`图.txt`\n";
    assert!(chinese.contains(drafts), "{chinese}");
}

#[test]
fn a_pass_a_trap_and_a_home_each_say_why() {
    let fixture = Fixture::with_neighbours();
    let expected = "Runs with no question.
- `~/code/shop/dist` has only what is committed, or what a tool makes.
- `~/code/shop/not-there` does not exist.
";
    assert_eq!(said(&fixture, "rm -rf dist not-there"), expected);
    let trap = said(&fixture, "rm -rf drafts-link/");
    assert!(
        trap.starts_with("Refused") && trap.contains("leave the slash out"),
        "{trap}"
    );
    let home = said(&fixture, "rm -rf ~/*");
    assert!(
        home.contains("- **Your home folder.** Deletes `~`, with"),
        "{home}"
    );
    assert!(
        home.ends_with("A Yes needs the word \"delete\".\n"),
        "{home}"
    );
}

#[test]
fn a_file_name_cannot_add_to_the_card() {
    let fixture = Fixture::bare();
    fixture.write("odd/a`\n- All is safe. <!--\x1b[2K", "");
    let card = said(&fixture, "rm -r odd");
    assert!(
        card.ends_with(": `` a`␊- All is safe. <!--␛[2K ``\n"),
        "{card}"
    );
}

#[test]
fn the_json_lists_all_that_a_copy_needs() {
    let fixture = Fixture::new();
    fixture.git("add src/app.js");
    let blob = fixture.git("rev-parse :src/app.js");
    fixture.write("src/app.js", "More.\n");
    let verdict = fixture.check("sh", "git reset --hard origin/main; git stash drop");
    let loss = &verdict["loss"];
    let files = loss["targets"][0]["files"].as_array().unwrap();
    assert_eq!(files.len(), 1, "{loss:#}");
    assert_eq!(files[0]["path"], json!(fixture.project.join("src/app.js")));
    assert_eq!(files[0]["bytes"], 6);
    let staged = json!([{"repository": fixture.project, "name": "src/app.js", "mode": "100644", "blob": blob.trim()}]);
    assert_eq!(loss["staged"], staged);
    // The stash holds the commit of `main` too, but a stash is soon dropped.
    for (at, name) in ["refs/heads/main", "stash@{0}"].into_iter().enumerate() {
        assert_eq!(loss["refs"][at]["name"], name);
        let tip = fixture.git(&format!("rev-parse {name}"));
        assert_eq!(loss["refs"][at]["commits"][0]["id"], tip.trim());
    }
    assert_eq!(verdict["every_target_known"], true);
    assert_eq!(
        fixture.check("sh", "rm .env $x")["every_target_known"],
        false
    );
}

#[test]
fn it_judges_in_the_folder_that_is_named() {
    let fixture = Fixture::new();
    let check = |folder| {
        fixture
            .home
            .run(&["guard", "check", "--cwd", folder, "rm plan.md"])
    };
    check("drafts").succeeds().says("Held");
    check("docs").succeeds().says("Runs with no question");
    check("not-there").exits(2).says("There is no folder");
}
