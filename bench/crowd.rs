//! Whether anything slows down as questions pile up: many open at once, or many in a row.

use std::cell::RefCell;
use std::thread::sleep;
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use crate::Rig;
use crate::home::{Home, time};
use crate::host::Host;
use crate::questions::{SETTLING, answer_by_command, open_questions, session};
use crate::sample::interleave;
use crate::table::Figure::Ms;
use crate::table::{Table, Target};

pub fn measure(rig: &Rig, table: &mut Table) -> Result<()> {
    listing(rig, table)?;
    answering(rig, table)?;
    ageing(rig, table)
}

/// Servers that share a home, each with a question open.
struct Crowd {
    hosts: Vec<Host>,
    home: Home,
}

impl Crowd {
    fn new(rig: &Rig, size: usize) -> Result<Self> {
        let (home, first) = session(rig)?;
        let mut hosts = vec![first];
        for _ in 1..size {
            hosts.push(Host::connect(
                &mut home.command(&rig.justaskme, &["serve"]),
            )?);
        }
        for host in &mut hosts {
            host.ask()?;
        }
        sleep(SETTLING);
        let open = open_questions(rig, &home)?.len();
        ensure!(open == size, "{open} of {size} questions are listed");
        Ok(Self { hosts, home })
    }

    fn list(&self, rig: &Rig) -> Result<f64> {
        let mut inbox = self.home.command(&rig.justaskme, &["inbox", "--list"]);
        time(&mut inbox, "pnpm")
    }

    /// Answers the newest question, which its server then asks again.
    fn answer(&mut self, rig: &Rig) -> Result<f64> {
        let open = open_questions(rig, &self.home)?;
        let newest = open.first().context("the inbox lists no question")?;
        let host = self.hosts.last_mut().context("no server")?;
        let elapsed = answer_by_command(rig, &self.home, host, newest)?;
        host.ask()?;
        Ok(elapsed)
    }
}

fn listing(rig: &Rig, table: &mut Table) -> Result<()> {
    let (few, many) = (Crowd::new(rig, 10)?, Crowd::new(rig, 100)?);
    let samples = interleave(rig.rounds, [&|| few.list(rig), &|| many.list(rig)])?;
    let [few, many] = samples.map(|samples| Ms(samples.median()));
    let measure = "Listing 100 open questions";
    table.beside(measure, many, ("10", few), Target::Ratio(5.0));
    Ok(())
}

fn answering(rig: &Rig, table: &mut Table) -> Result<()> {
    let [few, many] = [Crowd::new(rig, 10)?, Crowd::new(rig, 200)?].map(RefCell::new);
    let answer = |crowd: &RefCell<Crowd>| crowd.borrow_mut().answer(rig);
    let samples = interleave(rig.rounds, [&|| answer(&few), &|| answer(&many)])?;
    let [few, many] = samples.map(|samples| Ms(samples.median()));
    let measure = "`answer` with 200 servers waiting";
    table.beside(measure, many, ("with 10", few), Target::Ratio(2.0));
    Ok(())
}

/// A server that never repeats a question, so that each is looked for in all of its history.
struct Veteran {
    host: Host,
    asked: usize,
    _home: Home,
}

impl Veteran {
    fn after(rig: &Rig, questions: usize) -> Result<RefCell<Self>> {
        let ((_home, host), asked) = (session(rig)?, 0);
        let mut veteran = Self { host, asked, _home };
        for _ in 0..questions {
            veteran.ask_and_answer()?;
        }
        Ok(RefCell::new(veteran))
    }

    fn ask_and_answer(&mut self) -> Result<f64> {
        self.asked += 1;
        let question = format!("Which package manager for project {}?", self.asked);
        let start = Instant::now();
        let form = self.host.ask_about(&question)?;
        self.host.pick_pnpm(&form)?;
        self.host.expect_pnpm("elicitation")?;
        Ok(self.host.heard_after(start))
    }
}

fn ageing(rig: &Rig, table: &mut Table) -> Result<()> {
    // Each round adds a question, and the first round does not count.
    let (old, young) = (Veteran::after(rig, 1_998)?, Veteran::after(rig, 0)?);
    let next = |server: &RefCell<Veteran>| server.borrow_mut().ask_and_answer();
    let first = || next(&Veteran::after(rig, 0)?);
    let samples = interleave(rig.rounds, [&|| next(&old), &first, &|| next(&young)])?;
    let [old, first, young] = samples.map(|samples| Ms(samples.median()));
    let measure = "The 2,000th question of a server";
    table.beside(measure, old, ("its first", first), Target::Ratio(1.5));
    table.beside(measure, old, ("its next few", young), Target::None);
    Ok(())
}
