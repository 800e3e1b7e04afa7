//! What the look sees in awkward repositories, and that it runs and changes nothing.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::Fixture;

/// Each file's bytes and time.
fn contents(folder: &Path, found: &mut BTreeMap<PathBuf, (Vec<u8>, SystemTime)>) {
    for entry in fs::read_dir(folder).unwrap() {
        let (path, metadata) = entry
            .map(|entry| (entry.path(), entry.metadata().unwrap()))
            .unwrap();
        if metadata.is_dir() {
            contents(&path, found);
        }
        let bytes = fs::read(&path).unwrap_or_default();
        found.insert(path, (bytes, metadata.modified().unwrap()));
    }
}

#[test]
fn looking_runs_nothing_that_a_repository_configures_and_changes_nothing() {
    let fixture = Fixture::new();
    let inner = fixture.project.join("docs/inner");
    fixture.repository_with_work(&inner);
    fixture.git("add --no-warn-embedded-repo docs/inner");
    let (spy, log) = (fixture.home.outside("spy"), fixture.home.outside("ran"));
    fixture.write(
        &spy,
        &format!(
            "#!/bin/sh\necho \"$0 $*\" >> '{}'\n[ \"$1\" = filter ] && cat\n",
            log.display()
        ),
    );
    fs::set_permissions(&spy, fs::Permissions::from_mode(0o755)).unwrap();
    let spy = spy.display();
    let config = format!(
        "[core]\nfsmonitor = {spy} fsmonitor\npager = {spy}\nuntrackedCache = true\n\
         [filter \"a.b\"]\nclean = {spy} filter\nsmudge = {spy} filter\nrequired = true\n\
         [diff]\nexternal = {spy}\n[diff \"a\"]\ntextconv = {spy}\n\
         [log]\nshowSignature = true\n[gpg]\nprogram = {spy}\n[include]\npath = more\n"
    );
    for top in [&fixture.project, &inner] {
        let old = fs::read_to_string(top.join(".git/config")).unwrap();
        fixture.write(top.join(".git/config"), &(old + &config));
        fixture.write(
            top.join(".git/more"),
            &format!("[filter \"long\"]\nprocess = {spy} process\n"),
        );
        fixture.write(
            top.join(".git/info/attributes"),
            "*.js filter=a.b diff=a\n*.md filter=long\n",
        );
        fs::create_dir(top.join(".git/hooks")).unwrap();
        for hook in ["post-index-change", "reference-transaction"] {
            fs::copy(spy.to_string(), top.join(".git/hooks").join(hook)).unwrap();
        }
    }
    // With another time and the same size, Git has to read a file through its filter.
    for name in ["src/util.js", "README.md"] {
        let file = fs::File::options()
            .write(true)
            .open(fixture.project.join(name))
            .unwrap();
        file.set_modified(SystemTime::now() + Duration::from_secs(60))
            .unwrap();
    }
    let (mut before, mut after) = (BTreeMap::new(), BTreeMap::new());
    contents(&fixture.project, &mut before);

    fixture.assert_decides(
        "pass",
        "sh",
        &["rm -r dist src/util.js README.md", "git checkout README.md"],
    );
    let held = [
        "rm -rf .",
        "rm -r docs",
        "git reset --hard HEAD~1",
        "git clean -fdx",
        "git stash clear",
        "git branch -D topic",
        "git push --force-with-lease",
    ];
    fixture.assert_decides("hold", "sh", &held);

    contents(&fixture.project, &mut after);
    assert!(before == after, "the look changed the project");
    assert!(!log.exists(), "{}", fs::read_to_string(&log).unwrap());
    // The spy does work: a plain `git status` runs it.
    fixture.home.program("git").arg("status").output().unwrap();
    let ran = fs::read_to_string(&log).unwrap();
    assert!(
        ran.contains("fsmonitor") && ran.contains("process"),
        "{ran}"
    );
}

#[test]
fn a_change_that_git_overlooks_is_work() {
    let fixture = Fixture::bare();
    fixture.git("config filter.strip.clean /bin/true");
    fixture.write(".gitattributes", "*.ipynb filter=strip\n");
    fixture.files("assumed same book.ipynb");
    fixture.commit("Start");
    fixture.git("update-index --assume-unchanged assumed same");
    fixture.write("assumed", "Changed.\n");
    fixture.assert_decides(
        "hold",
        "sh",
        &["rm assumed", "git checkout assumed", "rm book.ipynb"],
    );
    fixture.assert_decides("pass", "sh", &["rm same"]);
}

#[test]
fn a_name_alone_does_not_make_a_folder_disposable() {
    let fixture = Fixture::bare();
    fixture.write(".gitignore", "dist/*\nbin/secret\nresults/\nvendor\n");
    fixture.files("bin/run bin/secret dist/kept dist/made results/out/a.csv");
    fixture.git("add -f dist/kept");
    fixture.commit("Start");
    fixture.files("build/mine.sh");
    fixture.assert_decides("pass", "sh", &["rm -r dist"]);
    fixture.write("dist/kept", "Changed.\n");
    fixture.repository_with_work(&fixture.project.join("vendor/acme/lib"));
    let held = [
        "rm -r dist",
        "rm -r build",
        "rm -r bin",
        "rm -r results/out",
        "rm -r vendor",
    ];
    fixture.assert_decides("hold", "sh", &held);
}

#[test]
fn with_no_repository_only_what_is_surely_generated_passes() {
    let fixture = Fixture::bare();
    // A repository that Git cannot read counts as none, and the card says so.
    fs::remove_file(fixture.project.join(".git/HEAD")).unwrap();
    fixture.files("a.js node_modules/a/index.js");
    fixture.assert_decides("pass", "sh", &["rm -rf node_modules"]);
    let doubt = &fixture.check("sh", "rm a.js")["dangers"][0]["doubt"];
    assert!(doubt["unreadable"].is_string(), "{doubt}");

    let loose = tempfile::tempdir().unwrap();
    for name in ["node_modules/a/index.js", "dist/a.js", "a.js"] {
        fixture.write(loose.path().join(name), "Text.\n");
    }
    let check = |line| {
        fixture.home.run(&[
            "guard",
            "check",
            "--cwd",
            loose.path().to_str().unwrap(),
            line,
        ])
    };
    check("rm -rf node_modules").says("Runs with no question");
    // The project is never temp, wherever it lies.
    check("rm -rf dist").says("Held");
    check("rm a.js").says("Held");
}

#[test]
fn a_clone_in_the_temp_folder_passes_until_it_has_work_of_its_own() {
    let fixture = Fixture::new();
    let clone = fixture.temp().join("clone");
    let mut git = fixture.home.program("git");
    assert!(
        git.args(["clone", "-q", "."])
            .arg(&clone)
            .status()
            .unwrap()
            .success()
    );
    let line = ["rm -rf \"$TMPDIR/clone\""];
    fixture.assert_decides("pass", "sh", &line);
    fixture.git_in(&clone, "commit -q --allow-empty -m Mine");
    let verdict = fixture.check("sh", line[0]);
    assert_eq!(verdict["loss"]["refs"][0]["commits"][0]["subject"], "Mine");
}

#[test]
fn a_link_counts_only_for_a_tool_that_may_follow_it() {
    let fixture = Fixture::new();
    fixture.link("node_modules/inner", "left-pad");
    fixture.link("dist/uploads", "../data");
    fixture.assert_decides("pass", "sh", &["rm -rf dist node_modules"]);
    fixture.assert_decides("pass", "cmd", &["rd /s /q dist"]);
    fixture.assert_decides("pass", "powershell", &["Remove-Item node_modules -Recurse"]);
    fixture.assert_decides("hold", "powershell", &["Remove-Item dist -Recurse"]);
    fixture.assert_decides(
        "hold",
        "powershell",
        &["gci dist -Recurse -Filter *.sqlite | ri"],
    );
    fixture.assert_decides("hold", "cmd", &[r"del /s /q dist\*"]);
    fixture.assert_decides(
        "hold",
        "sh",
        &["rm dist/uploads/prod.sqlite", "find -L dist -delete"],
    );
}

#[test]
fn taking_one_side_of_a_conflict_passes_until_the_file_is_edited() {
    let fixture = Fixture::bare();
    fixture.files("lock");
    fixture.commit("Start");
    for branch in ["theirs", "ours"] {
        fixture.git(&format!("checkout -q -b {branch} main"));
        fixture.write("lock", branch);
        fixture.commit(branch);
    }
    fixture
        .home
        .program("git")
        .args(["merge", "theirs"])
        .output()
        .unwrap();
    let line = ["git checkout --theirs -- lock && git add -u"];
    fixture.assert_decides("pass", "sh", &line);
    fixture.write("lock", "Merged by hand.");
    fixture.assert_decides("hold", "sh", &line);
}

#[test]
fn a_clean_worktree_can_be_removed_but_not_one_with_an_ignored_secret() {
    let fixture = Fixture::new();
    fixture.git("worktree add -q ../fix topic");
    let line = ["git worktree remove --force ../fix"];
    fixture.assert_decides("pass", "sh", &line);
    fixture.files("../fix/.env");
    fixture.assert_decides("hold", "sh", &line);
}

#[test]
fn a_lease_to_the_default_branch_is_held_under_any_name() {
    let fixture = Fixture::new();
    fixture.git("symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/pushed");
    fixture.assert_decides("hold", "sh", &["git push --force-with-lease origin pushed"]);
    let line = ["git switch topic && git push --force-with-lease"];
    fixture.assert_decides("pass", "sh", &line);
    fixture.git("config push.default upstream");
    fixture.git("config branch.topic.merge refs/heads/main");
    fixture.assert_decides("hold", "sh", &line);
}
