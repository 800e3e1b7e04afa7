//! Carrying out a plan so that, whatever stops it, each file is wholly old or wholly new and
//! the next command finishes the clean-up. Only a hard-linked file may be torn until then.

mod fault;
mod in_place;
pub mod journal;

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::assets::is_our_program;
use super::claim::Role;
use super::plan::{Content, Plan, Step};
use super::rpc::RpcClient;
use super::stored::HomeRelative;
use crate::disk::{self, Action, Batch, Lock, Node, Whose};
use crate::env::{DATA_DIR_VARIABLE, Env};
use crate::error::{Code, Failure};
use crate::process::quiet_command;
use crate::wording::transaction as words;
use fault::Faults;
use journal::{Journal, Swap};

pub const LOCK: &str = "setup.lock";
/// The ending of the sealed names under which the journal and the program are written.
const STAGED: &str = if cfg!(windows) {
    "staged.exe"
} else {
    "staged"
};

/// The journal of a command that was interrupted, if there is one.
pub fn leftover_journal(data_dir: &Path) -> Option<PathBuf> {
    let (journal, _) = journal::present(data_dir).pop()?;
    (!Lock::is_held(&data_dir.join(LOCK))).then_some(journal)
}

/// The lock is not for a purge to delete: it goes when its command ends.
pub fn whose_lock(path: &Path) -> Whose {
    match Lock::whose(path) {
        Whose::Ours => Whose::Neither,
        other => other,
    }
}

/// Fails as recovery would, if the journal at `path` cannot guide it.
pub fn check_journal(env: &Env, path: &Path) -> Result<(), Failure> {
    Journal::read(path, &HomeRelative::of_data_dir(env)?).map(drop)
}

/// The sole right to change files, held from planning to commit.
pub struct Writer {
    data_dir: PathBuf,
    relative: HomeRelative,
    /// Where copies of the program wait that Windows will not delete while they run.
    retired: Option<PathBuf>,
    lock: Option<Lock>,
    faults: Faults,
    staged_program: PathBuf,
    /// A second attempt finds the program staged, which narrows its race with the host.
    program_is_proven: bool,
    /// Whether the data folder goes when it is empty: not if the user may have made it.
    owns_data_dir: bool,
    is_purging: bool,
}

/// What recovery found.
pub struct Recovered {
    pub was_committed: bool,
    pub changed_since: Vec<PathBuf>,
}

impl Writer {
    /// Waits for any other command to finish.
    pub fn lock(env: &Env) -> Result<Self, Failure> {
        let relative = HomeRelative::of_data_dir(env)?;
        let data_dir = disk::resolve(&env.data_dir()?)?;
        let path = data_dir.join(LOCK);
        let owns_data_dir = !data_dir.exists() || env.var_os(DATA_DIR_VARIABLE).is_none();
        let owns_data_dir = owns_data_dir && !env.data_dir()?.is_symlink();
        let lock = Lock::acquire_for_command(&path)?;
        let temporary = env.path("TEMP").filter(|_| cfg!(windows));
        Ok(Self {
            staged_program: data_dir.join(disk::sealed_name(STAGED)),
            data_dir,
            relative,
            retired: temporary.map(|folder| folder.join("justaskme-retired")),
            lock: Some(lock),
            faults: Faults::from(env),
            program_is_proven: false,
            owns_data_dir,
            is_purging: false,
        })
    }

    /// Finishes a transaction that was committed, and undoes one that was not.
    pub fn recover(&self) -> Result<Option<Recovered>, Failure> {
        let mut recovered = None;
        for (path, was_committed) in journal::present(&self.data_dir) {
            let Some(journal) = Journal::read(&path, &self.relative)? else {
                continue;
            };
            let changed_since = match was_committed {
                true => journal.clean_up(&self.faults).map(|()| Vec::new())?,
                false => journal.roll_back(&self.faults)?,
            };
            if let Some(staged) = journal.staged_program()
                && staged != self.staged_program
            {
                disk::try_remove(staged);
            }
            self.change(Action::Remove, &path, || disk::remove_file(&path))?;
            recovered = Some(Recovered {
                was_committed,
                changed_since,
            });
        }
        Ok(recovered)
    }

    /// Makes every step of `plan`, or none.
    pub fn commit(&mut self, plan: &Plan) -> Result<(), Failure> {
        let parts: Vec<_> = plan.steps.iter().flat_map(Step::parts).collect();
        let journal = Journal::new(plan, &parts, &self.staged_program);
        let result = (self.stage(&journal, &parts)).and_then(|()| self.swap(&journal, &parts));
        match (result, self.recover()) {
            // What a failed clean-up leaves, the next command removes.
            (Ok(()), _) => Ok(()),
            (Err(failure), Ok(_)) => Err(failure),
            (Err(failure), Err(second)) => Err(Failure::new(
                second.code,
                words::failed_twice(failure.message, second.message),
                words::undone_later(second.fix),
            )),
        }
    }

    /// Writes the journal and all new content, touching nothing that a host reads.
    fn stage(&mut self, journal: &Journal, parts: &[Step]) -> Result<(), Failure> {
        let mut batch = Batch::default();
        let draft = self.data_dir.join(disk::sealed_name(STAGED));
        let open = journal::place(&self.data_dir, false)?;
        self.change(Action::Write, &open, || {
            batch.create(&draft, &Node::file(self.relative.encode(journal)?), true)?;
            batch.rename(&draft, &open)
        })?;
        let mut backups = parts.iter().filter(|part| part.role == Role::Backup);
        let backups = backups.next().and_then(|backup| backup.path.parent());
        for folder in &journal.folders {
            let private = folder.starts_with(&self.data_dir) || Some(&**folder) == backups;
            self.change(Action::Create, folder, || batch.create_dir(folder, private))?;
        }
        let mut program = None;
        for (swap, part) in journal.swaps.iter().zip(parts) {
            if !self.stage_content(&mut batch, swap, part)? {
                continue;
            }
            if part.role == Role::Program {
                // It starts up while the rest is written and flushed.
                program = Some(RpcClient::start(serve(&swap.staged))?);
            }
        }
        for (swap, part) in journal.swaps.iter().zip(parts) {
            recheck(part)?;
            if swap.in_place {
                let old = part.node_before().and_then(Node::bytes).unwrap_or_default();
                self.change(Action::Write, &swap.path, || {
                    batch.create_like(&swap.copy(), old, &swap.path)
                })?;
            } else if part.before.is_some() && !swap.vacates {
                self.change(Action::Write, &swap.path, || {
                    batch.keep(&swap.path, &swap.aside)
                })?;
            }
        }
        self.faults.sync(&mut batch)?;
        if let Some(mut program) = program {
            program.handshake().map_err(unproven)?;
            self.program_is_proven = true;
        }
        Ok(())
    }

    /// False when there was nothing to write.
    fn stage_content(&self, batch: &mut Batch, swap: &Swap, part: &Step) -> Result<bool, Failure> {
        let (path, staged) = (&swap.path, &swap.staged);
        let private = part.role == Role::Backup || path.starts_with(&self.data_dir);
        match &part.after {
            None => return Ok(false),
            Some(Content::Program(_)) if self.program_is_proven && staged.exists() => {
                return Ok(false);
            }
            Some(Content::Program(source)) => self.change(Action::Write, path, || {
                disk::remove_file(staged)?;
                batch.copy_program(source, staged)
            }),
            Some(Content::Node(node)) => {
                let replaces_file = part.before.is_some() && !swap.vacates;
                let written = self.change(Action::Write, path, || match node.bytes() {
                    Some(bytes) if replaces_file => batch.create_like(staged, bytes, path),
                    _ => batch.create(staged, node, private),
                });
                written.or_else(|failure| recheck(part).and(Err(failure)))
            }
        }?;
        Ok(true)
    }

    fn swap(&self, journal: &Journal, parts: &[Step]) -> Result<(), Failure> {
        let mut batch = Batch::default();
        for (swap, part) in journal.swaps.iter().zip(parts) {
            if swap.in_place {
                in_place::write(swap, part, &mut batch, &self.faults)?;
                continue;
            }
            let path = &swap.path;
            let out = swap.vacates.then_some((Action::Remove, path, &swap.aside));
            let into = (part.after.as_ref()).map(|_| (Action::Write, &swap.staged, path));
            for (number, (action, from, to)) in out.into_iter().chain(into).enumerate() {
                let explain = |error| action.failed(path, &error);
                self.faults.step().map_err(explain)?;
                if number == 0 {
                    recheck(part)?;
                }
                batch.rename(from, to).map_err(explain)?;
            }
        }
        self.faults.sync(&mut batch)?;
        if let Some(user_path) = &journal.user_path {
            let place = user_path.place();
            let explain = |error| Action::Write.failed(&place, &error);
            self.faults.step().map_err(explain)?;
            if user_path.now().map_err(explain)? != user_path.before {
                return Err(changed_meanwhile(&place));
            }
            user_path.write(&user_path.after).map_err(explain)?;
        }
        let open = journal::place(&self.data_dir, false)?;
        let committed = journal::place(&self.data_dir, true)?;
        self.change(Action::Write, &open, || batch.rename(&open, &committed))?;
        // Were this flush lost, recovery would only undo what it still can.
        let _ = self.faults.sync(&mut batch);
        Ok(())
    }

    fn change(
        &self,
        action: Action,
        path: &Path,
        change: impl FnOnce() -> io::Result<()>,
    ) -> Result<(), Failure> {
        let result = self.faults.step().and_then(|()| change());
        result.map_err(|error| action.failed(path, &error))
    }

    /// Clears the way for a purge. Returns the copies of the program that are still in it.
    pub fn give_up_data_dir(&mut self) -> Vec<PathBuf> {
        (self.owns_data_dir, self.is_purging) = (true, true);
        self.sweep_old_programs();
        old_programs(&self.data_dir.join("bin"))
    }

    /// Removes copies of the program that were left behind because they were running. Windows
    /// will not delete those, but lets them move out of the data folder.
    fn sweep_old_programs(&self) {
        let bin = self.data_dir.join("bin");
        let copies = old_programs(&bin);
        if let Some(retired) = &self.retired {
            // Those that still run stay, for the next command to try.
            old_programs(retired)
                .iter()
                .for_each(|copy| disk::try_remove(copy));
            disk::remove_if_empty(retired);
        }
        for copy in &copies {
            disk::try_remove(copy);
            if let (true, Some(retired)) = (disk::exists(copy), &self.retired) {
                let location = retired.join(copy.file_name().unwrap_or_default());
                let _ = disk::create_private_dir(retired)
                    .and_then(|()| Batch::default().rename(copy, &location));
            }
        }
        if !copies.is_empty() {
            disk::remove_if_empty(&bin);
        }
    }
}

fn old_programs(folder: &Path) -> Vec<PathBuf> {
    let mut paths = disk::list(folder);
    paths.retain(|path| is_old_program(path));
    paths
}

pub fn is_old_program(path: &Path) -> bool {
    let name = disk::file_name(path);
    name.starts_with(".justaskme-") && name.ends_with(".old") && is_our_program(path)
}

impl Drop for Writer {
    /// With no host left, the lock goes, and the data folder too if nothing else is in it.
    fn drop(&mut self) {
        for path in disk::list(&self.data_dir) {
            if disk::has_sealed_name(&path, STAGED) {
                let _ = disk::remove_file(&path);
            }
        }
        let journals = journal::present(&self.data_dir);
        if journals.iter().any(|(_, is_committed)| !is_committed) {
            return;
        }
        self.sweep_old_programs();
        if self.is_purging || !self.data_dir.join(super::receipt::FOLDER).exists() {
            self.lock.take().inspect(Lock::delete);
            if self.owns_data_dir {
                disk::remove_if_empty(&self.data_dir);
            }
        }
    }
}

fn serve(program: &Path) -> Command {
    let mut command = quiet_command(program);
    command.arg("serve");
    command
}

fn unproven(failure: Failure) -> Failure {
    Failure {
        message: words::unproven(&failure.message),
        ..failure
    }
}

/// Hosts take no lock when they write their files, so look again just before each rename.
fn recheck(step: &Step) -> Result<(), Failure> {
    let path = &step.path;
    if step.role == Role::Program {
        return Ok(());
    }
    let found = Node::read(path).map_err(|error| Action::Read.failed(path, &error))?;
    if found.as_ref() == step.node_before() {
        return Ok(());
    }
    Err(changed_meanwhile(path))
}

fn changed_meanwhile(path: &Path) -> Failure {
    let message = words::keeps_changing(path.display());
    Failure::new(Code::ChangedMeanwhile, message, words::close_agent())
}
