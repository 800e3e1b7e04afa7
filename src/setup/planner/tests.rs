//! The planner on two made-up hosts, which share a file of rules.

use assert_fs::TempDir;
use assert_fs::prelude::*;
use serde_json::json;

use super::preview::Preview;
use super::{InstallOptions, Target, plan};
use crate::disk::{self, Node};
use crate::edit::{Format, KeyPath};
use crate::env::Env;
use crate::error::{Exit, Failure};
use crate::setup::claim::{Claim, Role};
use crate::setup::draft::Draft;
use crate::setup::host::{Choices, Host, Site};
use crate::setup::plan::ChangeKind::{Create, Remove, Update};
use crate::setup::plan::{ChangeKind, Content};
use crate::setup::receipt::Receipt;
use crate::setup::summary::Summary;

const ONE: &Host = &Host::new("one", "One", |env| Ok(env.home()?.join("one")), claims);
const TWO: &Host = &Host::new("two", "Two", |env| Ok(env.home()?.join("two")), claims);
const CONFIG: &str = "one/config.toml";
const RULES: &str = "RULES.md";

fn claims(site: &Site, choices: Choices, _: &mut Draft) -> Result<Vec<Claim>, Failure> {
    let (config, key) = (site.folder.join("config.toml"), KeyPath::new(["server"]));
    let server = json!({"command": site.command(), "timeout": 60, "enabled": true});
    Ok(vec![
        Claim::rule_block(site.home.join(RULES), choices.rule()),
        Claim::rule_file(site.folder.join("rule.md"), "Ask."),
        Claim::registration(config, Format::Toml, key, server),
    ])
}

struct Machine {
    home: TempDir,
    env: Env,
}

impl Machine {
    fn new() -> Self {
        let home = TempDir::new().unwrap();
        home.child(CONFIG).write_str("mine = 1\n").unwrap();
        let env = Env::new([("HOME", home.path())], home.to_path_buf());
        Self { home, env }
    }

    fn installed() -> Self {
        let machine = Self::new();
        machine.run(ONE, install());
        machine
    }

    fn site(&self, host: &'static Host) -> Site<'_> {
        Site::new(&self.env, host, &[ONE, TWO]).unwrap()
    }

    fn plan(&self, host: &'static Host, target: Target) -> Result<Summary, Failure> {
        plan(&self.site(host), &target, &[])
    }

    /// Carries a plan out with no transaction, and with an empty file for the program.
    fn run(&self, host: &'static Host, target: Target) -> Summary {
        let summary = self.plan(host, target).unwrap();
        for step in &summary.plan.steps {
            let after = match &step.after {
                None => {
                    disk::remove(&step.path).unwrap();
                    continue;
                }
                Some(Content::Program(_)) => &Node::file(""),
                Some(Content::Node(node)) => node,
            };
            for (path, bytes) in after.files(&step.path) {
                self.home.child(path).write_binary(bytes).unwrap();
            }
        }
        summary
    }

    fn replace(&self, file: &str, old: &str, new: &str) {
        let text = std::fs::read_to_string(self.home.child(file)).unwrap();
        assert!(text.contains(old), "{text}");
        (self.home.child(file).write_str(&text.replace(old, new))).unwrap();
    }
}

fn install() -> Target {
    Target::Install(InstallOptions::default())
}

fn install_with(change: impl FnOnce(&mut InstallOptions)) -> Target {
    let mut options = InstallOptions::default();
    change(&mut options);
    Target::Install(options)
}

fn steps(summary: &Summary) -> Vec<(ChangeKind, Role)> {
    let steps = summary.plan.steps.iter();
    steps.map(|step| (step.action(), step.role)).collect()
}

#[test]
fn planning_writes_nothing() {
    let machine = Machine::new();
    let before = Node::read(&machine.home).unwrap();
    assert!(!machine.plan(ONE, install()).unwrap().changes.is_empty());
    assert_eq!(Node::read(&machine.home).unwrap(), before);
}

#[test]
fn an_install_backs_up_first_and_writes_files_before_the_config_that_refers_to_them() {
    let expected = [
        (Create, Role::Backup),
        (Create, Role::Program),
        (Create, Role::Rule),
        (Create, Role::Rule),
        (Update, Role::Registration),
        (Create, Role::Receipt),
    ];
    assert_eq!(steps(&Machine::new().run(ONE, install())), expected);
}

#[test]
fn an_uninstall_edits_the_config_before_the_program_goes_and_gives_it_back() {
    let machine = Machine::installed();
    let expected = [
        (Create, Role::Backup),
        (Update, Role::Registration),
        (Remove, Role::Rule),
        (Remove, Role::Rule),
        (Remove, Role::Program),
        (Remove, Role::Receipt),
    ];
    assert_eq!(steps(&machine.run(ONE, Target::Uninstall)), expected);
    machine.home.child(CONFIG).assert("mine = 1\n");
}

#[test]
fn what_two_hosts_share_goes_with_the_last() {
    let machine = Machine::installed();
    machine.run(TWO, install());
    let shared = [machine.home.join(RULES), machine.site(ONE).program()];
    machine.run(ONE, Target::Uninstall);
    assert!(shared.iter().all(|path| path.exists()));
    machine.run(TWO, Target::Uninstall);
    assert!(!shared.iter().any(|path| path.exists()));
}

#[test]
fn a_value_that_the_user_chose_yields_only_to_its_own_correction() {
    use predicates::str::contains;

    let machine = Machine::installed();
    machine.replace(CONFIG, "timeout = 60", "timeout = 5");
    machine.replace(CONFIG, "enabled = true", "enabled = false");
    machine.run(ONE, install());
    machine.home.child(CONFIG).assert(contains("timeout = 5"));
    let corrections = vec![(KeyPath::new(["server", "timeout"]), json!(60))];
    let repair = InstallOptions {
        corrections,
        ..InstallOptions::default()
    };
    machine.run(ONE, Target::Install(repair));
    let expected = contains("timeout = 60\nenabled = false");
    machine.home.child(CONFIG).assert(expected);
}

#[test]
fn a_choice_is_remembered_and_what_it_drops_is_withdrawn() {
    let machine = Machine::installed();
    let dropped = machine.run(ONE, install_with(|it| it.rules = Some(false)));
    assert!(steps(&dropped).contains(&(Remove, Role::Rule)));
    let next = machine.run(ONE, install());
    assert!(!next.choices.unwrap().rules);
    assert!(steps(&next).iter().all(|(_, role)| *role != Role::Rule));
}

#[test]
fn another_server_under_our_key_is_refused_until_a_migration_retires_it() {
    let machine = Machine::new();
    let config = machine.home.child("two/config.toml");
    config.write_str("[server]\ncommand = 'node'\n").unwrap();
    let refusal = machine.plan(TWO, install()).unwrap_err();
    assert_eq!(refusal.exit, Exit::NeedsMigration);
    assert!(
        refusal
            .fix
            .english()
            .contains("`justaskme migrate --host two`")
    );
    let migration = machine.run(TWO, install_with(|it| it.migrate = true));
    assert_eq!(migration.retired.len(), 1);
    config.assert(predicates::str::contains("# command = 'node'"));
}

#[test]
fn a_preview_judges_each_claim_alone() {
    let machine = Machine::installed();
    let has_steps = || {
        let site = machine.site(ONE);
        let preview = Preview::of(&site, Receipt::read(&site).found().as_ref());
        let steps = preview.steps(Role::Rule);
        Vec::from_iter(steps.map(|(_, step)| step.ok().map(|step| step.is_some())))
    };
    machine.replace("one/rule.md", "Ask.", "The user's own words.");
    assert_eq!(has_steps(), [Some(false), Some(false)]);
    machine.replace(RULES, crate::edit::block::RULE.end, "");
    disk::remove(&machine.home.child("one/rule.md")).unwrap();
    assert_eq!(has_steps(), [None, Some(true)]);
}
