//! `guard.ask` and `guard.allow`.

use super::Fixture;

#[test]
fn an_allow_entry_that_names_paths_covers_those_however_they_are_spelled() {
    let fixture = Fixture::new();
    fixture
        .home
        .configure("[guard]\nallow = ['rm -rf drafts', 'rm data', 'git restore src/app.js']");
    let absolute = format!("rm -r \"{}/drafts\"", fixture.project.display());
    let spellings = [
        "rm -fr ./drafts/",
        "cd web && rm -r ../drafts dist",
        "rm drafts/*.md",
        &absolute,
    ];
    fixture.assert_decides("pass", "sh", &spellings);
    fixture.assert_decides("pass", "sh", &["git checkout -- src"]);
    fixture.assert_decides("pass", "powershell", &[r"Remove-Item .\drafts -Recurse"]);
    let wider = [
        "rm -rf drafts src .git",
        "rm -rf drafts && rm .env",
        "rm -rf drafts/../src",
        "rm -rf drafts $(rm -r src)",
        "ssh prod.example rm -rf drafts",
        "mv .env drafts && rm -rf drafts",
        "rm -r data",
        "rm src/app.js",
    ];
    fixture.assert_decides("hold", "sh", &wider);
}

#[test]
fn an_allow_entry_with_no_path_covers_the_commands_that_start_with_it() {
    let fixture = Fixture::new();
    let entries =
        "'git clean -fdX', 'git branch -D', 'npm publish', 'ssh prod.example rm -rf dist'";
    fixture
        .home
        .configure(&format!("[guard]\nallow = [{entries}]"));
    let covered = [
        "git clean -fdX",
        "git branch -D topic",
        "sh -c 'npm publish'",
        "ssh prod.example rm -rf dist",
    ];
    fixture.assert_decides("pass", "sh", &covered);
    let others = [
        "git clean -fdx",
        "git clean -fdX; rm notes.txt",
        "rm .env",
        "rm -r data",
        "git -C . branch -D topic",
        "ssh prod.example npm publish",
        "ssh prod.example rm -rf dist src",
    ];
    fixture.assert_decides("hold", "sh", &others);
}

#[test]
fn an_ask_prefix_holds_whole_words_wherever_the_command_runs() {
    let fixture = Fixture::bare();
    fixture.home.configure(
        "[guard]\nask = ['git push', 'make', 'kubectl']\nallow = ['git', 'make', 'kubectl get']",
    );
    for shell in ["sh", "powershell", "either"] {
        let asked = [
            "git push",
            "git -C web push",
            "ls && GIT.exe  push",
            "sudo sh -c 'git \"push\"'",
            "make all",
            "kubectl top",
        ];
        fixture.assert_decides("hold", shell, &asked);
        let others = [
            "git pushy",
            "git -C web stash push",
            "echo git push",
            "kubectl get pods",
        ];
        fixture.assert_decides("pass", shell, &others);
    }
    fixture.home.configure("[guard]\nask = ['git push']");
    fixture.assert_decides("hold", "sh", &["git push \""]);
}
