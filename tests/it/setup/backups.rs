use super::*;

fn listed(home: &Home) -> Vec<Value> {
    let list = home.run(&["backups", "--json"]).succeeds().json();
    list["items"].as_array().unwrap().clone()
}

#[test]
fn backups_are_listed_newest_first_with_their_command_files_and_size() {
    let home = lived_in();
    home.run(&["backups"]).succeeds().says("No backups yet");
    let first = backed_up(&home, &["install"]);
    let second = backed_up(&home, &["uninstall"]);
    let items = listed(&home);
    assert_eq!([&items[0]["id"], &items[1]["id"]], [&*second, &*first]);
    assert_eq!(items[1]["command"], "install");
    assert_eq!(items[1]["files"].as_array().unwrap().len(), 3);
    assert!(items[1]["size"].as_u64().unwrap() > USER_CONFIG.len() as u64);
    home.run(&["backups"])
        .says(&second)
        .says("uninstall")
        .says("config.toml");
}

#[test]
fn a_backup_holds_the_files_as_they_were_privately_and_out_of_git() {
    let home = lived_in();
    let backup = format!("{BACKUPS}/{}", backed_up(&home, &["install"]));
    assert_eq!(home.read(&format!("{backup}/config.toml")), USER_CONFIG);
    assert_eq!(home.read(&format!("{backup}/AGENTS.md")), USER_AGENTS);
    assert_eq!(home.read(&format!("{backup}/.gitignore")), "*\n");
    #[cfg(unix)]
    for path in walk(&home.path(BACKUPS))
        .into_iter()
        .chain([BACKUPS, ".justaskme"].map(|it| home.path(it)))
    {
        let mode = std::os::unix::fs::MetadataExt::mode(&fs::metadata(&path).unwrap());
        assert_eq!(mode & 0o077, 0, "{path:?}");
    }
}

#[test]
fn pruning_keeps_the_newest_twenty_the_first_migrations_and_what_is_not_ours() {
    let home = lived_in();
    home.write(&format!("{BACKUPS}/install-x1y2/restore.json"), "{}");
    home.write(
        &format!("{BACKUPS}/future/manifest.json"),
        r#"{"version": 99}"#,
    );
    let first = backed_up(&home, &["install"]);
    let pruned = backed_up(&home, &["install", "--no-rules"]);
    let manifest = home.read(&format!("{BACKUPS}/{pruned}/manifest.json"));
    home.write(&format!("{BACKUPS}/my-copy/manifest.json"), manifest);
    append_to(&home, CONFIG, original::MANUAL_ENTRY);
    let migration = backed_up(&home, &["migrate"]);

    let flags = ["--rules", "--no-rules"].into_iter().cycle().take(21);
    let mut kept: Vec<_> = flags
        .map(|flag| backed_up(&home, &["install", flag]))
        .collect();
    kept.remove(0);
    kept.extend([
        first,
        migration,
        "install-x1y2".into(),
        "future".into(),
        "my-copy".into(),
    ]);
    kept.sort();
    assert_eq!(names_in(&home, BACKUPS), kept);
    assert_eq!(listed(&home).len(), 22);
}
