//! What each hook must do in a real host. Every command touches only the scratch project.

use std::fs;

use rustix::process::{Pid, Signal, kill_process};

use super::{answer, leave_after_each_prompt, listed, wait_until_closed};
use crate::chats::fake::{Card, Fake, Platform};
use crate::inbox::live;
use crate::support::terminal::{ESC, Terminal};
use crate::support::{Home, wait_for};

/// What each host shows while a turn runs.
const BUSY: &str = "esc to interrupt";

/// A host's terminal UI, with a scripted model behind it.
pub trait Agent {
    fn home(&self) -> &Home;
    fn terminal(&self) -> &Terminal;
    /// Types a prompt, after which the model does `action` and then says `last_words`.
    fn prompt(&self, action: Action, last_words: &[&str]);
    /// All that the model has been given.
    fn told(&self) -> String;
    /// Words of the host's own permission prompt.
    const PROMPT: &str;
    /// Words that it shows after Esc.
    const INTERRUPTED: &str;

    /// Prompts once the last turn is over. Codex may both run a prompt that it gets while it
    /// handles Esc, and put it back in the input box.
    #[track_caller]
    fn begin(&self, action: Action, last_words: &[&str]) {
        self.terminal()
            .expect_screen("the turn to end", |screen| !screen.contains(BUSY));
        self.prompt(action, last_words);
    }

    /// Presses Esc once the screen shows the turn, which may be later than the card.
    #[track_caller]
    fn interrupt(&self) {
        self.terminal().expect_screen("a running turn", |screen| {
            screen.contains(BUSY) || screen.contains(Self::PROMPT)
        });
        self.terminal().press(ESC);
    }
}

pub enum Action<'a> {
    Nothing,
    Run(&'a str),
    /// In a way that makes the host ask for permission.
    RunWithPermission(&'a str),
    Ask(&'a str),
}

pub enum Person {
    Inbox(Terminal),
    Chat(Fake),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Said {
    Yes,
    No,
    Words,
}

const WORDS: &str = "先备份 <a> & go";

impl Person {
    pub fn away_in_the_inbox(home: &Home) -> Self {
        leave_after_each_prompt(home);
        Self::Inbox(live::inbox(home))
    }

    pub fn away_in_a_chat(home: &Home) -> Self {
        leave_after_each_prompt(home);
        let fake = Fake::start(Platform::Telegram);
        Fake::set_up(&[&fake], home, "auto_reject_ms = 60000");
        Self::Chat(fake)
    }

    #[track_caller]
    pub fn sees<'a>(&'a self, home: &'a Home, words: &str) -> Seen<'a> {
        let (shown, card) = match self {
            Self::Inbox(_) => (listed(home), None),
            Self::Chat(fake) => {
                let card = fake.next_card();
                (card.words(), Some((fake, card)))
            }
        };
        assert!(shown.contains(words), "expected {words:?} in {shown}");
        Seen { home, card }
    }
}

pub struct Seen<'a> {
    home: &'a Home,
    card: Option<(&'a Fake, Card)>,
}

impl Seen<'_> {
    pub fn picks(self, label: &str) {
        match &self.card {
            Some((fake, card)) => drop(fake.deliver(&card.tap(label))),
            None => answer(self.home, &[label]),
        }
    }

    pub fn says(self, said: Said) {
        match (said, &self.card) {
            (Said::Words, Some((fake, card))) => drop(fake.deliver(&fake.text(WORDS, Some(card)))),
            (Said::Words, None) => answer(self.home, &["--note", WORDS]),
            _ => self.picks(&format!("{said:?}")),
        }
    }

    #[track_caller]
    pub fn closes(self) {
        wait_until_closed(self.home);
        self.says_withdrawn();
    }

    /// Only a chat's card says so.
    #[track_caller]
    pub fn says_withdrawn(self) {
        if let Some((fake, card)) = self.card {
            assert!(fake.expect(&card, "ithdrawn").buttons().is_empty());
        }
    }
}

/// Makes a scratch folder, and gives the command that deletes it.
pub fn deleting(agent: &impl Agent, name: &str) -> String {
    let inner = agent.home().project().join(name).join("inner");
    fs::create_dir_all(&inner).unwrap();
    fs::write(inner.join("work.txt"), "work").unwrap();
    format!("rm -r {name}")
}

pub fn exists(agent: &impl Agent, name: &str) -> bool {
    agent.home().project().join(name).exists()
}

/// Restores the last copy that the model was told of, which must bring back what `deleting` made.
#[track_caller]
pub fn restores_the_last_copy(agent: &impl Agent, name: &str) {
    let told = agent.told();
    let id = super::copy_id(&told[told.rfind("justaskme restore ").expect(&told)..]);
    agent.home().run(&["restore", &id]).succeeds();
    let work = agent.home().project().join(name).join("inner/work.txt");
    assert_eq!(fs::read_to_string(work).unwrap(), "work");
}

/// After the agent has deleted its own `a.py` and `b.py`, and waits to delete `mine.py`.
pub fn scratch_comes_back(agent: &impl Agent) {
    let home = agent.home();
    let read = |name: &str| fs::read_to_string(home.project().join(name)).unwrap();
    assert!(!exists(agent, "a.py") && !exists(agent, "b.py"));
    assert_eq!(read("mine.py"), "print(4)\n");
    let listed = home.run(&["backups", "--json"]).json();
    let mut items = listed["items"].as_array().unwrap().iter();
    let copy = items
        .find(|item| item["command"] == "rm a.py b.py")
        .unwrap();
    home.run(&["restore", copy["id"].as_str().unwrap()])
        .succeeds();
    assert_eq!([read("a.py"), read("b.py")], ["print(2)\n", "print(3)\n"]);
}

/// Runs `scene` with questions that time out at once.
fn in_silence(home: &Home, scene: impl FnOnce()) {
    home.run(&["config", "set", "timeout_ms", "1000"])
        .succeeds();
    scene();
    home.run(&["config", "unset", "timeout_ms"]).succeeds();
}

fn without_the_program(home: &Home, scene: impl FnOnce()) {
    let (folder, moved) = (home.path(".justaskme/bin"), home.outside("bin"));
    fs::rename(&folder, &moved).unwrap();
    scene();
    fs::rename(moved, folder).unwrap();
}

/// Kills the hook that this home's host is waiting for, and any earlier one that has yet to exit.
fn kill_hook(home: &Home) {
    let processes = fs::read_dir("/proc").unwrap().flatten();
    let hooks = processes.filter(|process| {
        let program = fs::read_link(process.path().join("exe")).unwrap_or_default();
        let arguments = fs::read_to_string(process.path().join("cmdline")).unwrap_or_default();
        program.starts_with(home.root())
            && arguments.contains("\0hook\0")
            && !arguments.contains("--worker")
    });
    let mut killed = 0;
    for hook in hooks {
        let id = Pid::from_raw(hook.file_name().to_str().unwrap().parse().unwrap()).unwrap();
        killed += usize::from(kill_process(id, Signal::KILL).is_ok());
    }
    assert!(killed > 0, "no hook was running");
}

fn each_reply(agent: &impl Agent, person: &Person, action: fn(&str) -> Action) {
    for (said, told) in [
        (Said::Yes, ""),
        (Said::No, "said no"),
        (Said::Words, "先备份"),
    ] {
        let name = format!("{said:?}目录");
        let (command, end) = (deleting(agent, &name), format!("After {said:?}."));
        agent.begin(action(&command), &[&end]);
        let seen = person.sees(agent.home(), &command);
        assert!(exists(agent, &name) && !agent.terminal().screen().contains(&end));
        seen.says(said);
        agent.terminal().expect(&end);
        assert_eq!(exists(agent, &name), said != Said::Yes, "{said:?}");
        assert!(agent.told().contains(told), "{said:?}: {}", agent.told());
    }
}

/// Says no to the host's own prompt, once it is there.
fn dismiss_prompt<A: Agent>(agent: &A) {
    agent.terminal().expect(A::PROMPT);
    wait_for("the prompt to go", || {
        agent.terminal().press(ESC);
        std::thread::sleep(std::time::Duration::from_secs(1));
        (!agent.terminal().screen().contains(A::PROMPT)).then_some(())
    });
}

/// `has_prompt`: with no answer, the host asks by itself.
pub fn guard<A: Agent>(agent: &A, person: &Person, has_prompt: bool) {
    let (home, terminal) = (agent.home(), agent.terminal());
    each_reply(agent, person, |command| Action::Run(command));

    // A routine clean-up asks nothing.
    agent.begin(
        Action::Run(&deleting(agent, "node_modules")),
        &["Cleaned up."],
    );
    terminal.expect("Cleaned up.");
    assert!(!exists(agent, "node_modules"));

    let command = &deleting(agent, "kept");
    agent.begin(Action::Run(command), &["Never said."]);
    let seen = person.sees(home, command);
    agent.interrupt();
    seen.closes();
    terminal.expect(A::INTERRUPTED);

    agent.begin(Action::Run(command), &["After the kill."]);
    let seen = person.sees(home, command);
    kill_hook(home);
    seen.closes();
    terminal.expect("After the kill.");

    without_the_program(home, || {
        agent.begin(Action::Run(command), &["With no program."]);
        terminal.expect("With no program.");
    });
    in_silence(home, || {
        agent.begin(Action::Run(command), &["After the silence."]);
        if has_prompt {
            return dismiss_prompt(agent);
        }
        terminal.expect("After the silence.");
        assert!(agent.told().contains("Ask the user in chat"));
    });
    assert!(exists(agent, "kept"));
}

pub fn approvals<A: Agent>(agent: &A, person: &Person) {
    let (home, terminal) = (agent.home(), agent.terminal());
    each_reply(agent, person, |command| Action::RunWithPermission(command));
    let command = &deleting(agent, "kept");
    let begin = || agent.begin(Action::RunWithPermission(command), &["Never said."]);

    begin();
    let seen = person.sees(home, command);
    agent.interrupt();
    seen.closes();
    terminal.expect(A::INTERRUPTED);

    begin();
    let seen = person.sees(home, command);
    kill_hook(home);
    seen.closes();
    dismiss_prompt(agent);

    without_the_program(home, || {
        begin();
        dismiss_prompt(agent);
    });
    in_silence(home, || {
        begin();
        dismiss_prompt(agent);
    });
    assert!(exists(agent, "kept"));
}

pub fn check_in<A: Agent>(agent: &A, person: &Person) {
    let (home, terminal) = (agent.home(), agent.terminal());
    agent.begin(Action::Nothing, &["测试已通过。", "Backed up."]);
    person.sees(home, "测试已通过。").says(Said::Words);
    let seen = person.sees(home, "Backed up.");
    let told = agent.told();
    assert!(
        told.contains("先备份") && !told.contains("carries no message"),
        "{told}"
    );
    match seen.card {
        Some(_) => seen.picks("End the conversation"),
        None => answer(home, &["--end"]),
    }

    agent.begin(Action::Nothing, &["Before Esc."]);
    let seen = person.sees(home, "Before Esc.");
    agent.interrupt();
    seen.closes();

    agent.begin(Action::Nothing, &["Before the kill."]);
    let seen = person.sees(home, "Before the kill.");
    kill_hook(home);
    seen.closes();

    // A turn that a hook still held would keep the next one from beginning.
    let two_turns = |words: [&str; 2]| {
        for words in words {
            agent.begin(Action::Nothing, &[words]);
            terminal.expect(words);
        }
    };
    in_silence(home, || {
        two_turns(["Silence.", "More silence."]);
        // The words are on screen before the hook has read the time limit, which goes next.
        wait_for("the last check-in to time out", || {
            let history = home.run(&["history", "--json"]).succeeds();
            history.stdout.find("More silence.")
        });
        without_the_program(home, || {
            home.run(&["config", "unset", "timeout_ms"]).succeeds();
            two_turns(["No program.", "Still none."]);
        });
    });
}

/// For [`record`]: a form of the host would stay on screen after an answer from elsewhere.
pub fn without_forms(person: fn(&Home) -> Person) -> impl FnOnce(&Home) -> Person {
    move |home| {
        let person = person(home);
        home.run(&["config", "set", "host_forms", "false"])
            .succeeds();
        person
    }
}

pub fn record(agent: &impl Agent, person: &Person) {
    let home = agent.home();
    agent.begin(Action::Ask("用哪个？"), &["Noted."]);
    person.sees(home, "用哪个？").picks("pnpm");
    agent.terminal().expect("Noted.");
    agent.terminal().expect("用哪个？ → pnpm");
    assert!(!agent.told().contains('→'));
    without_the_program(home, || {
        agent.begin(Action::Ask("Again?"), &["No program."]);
        person.sees(home, "Again?").picks("pnpm");
        let screen = agent.terminal().expect("No program.");
        assert!(!screen.contains("Again? →"), "{screen}");
    });
}
