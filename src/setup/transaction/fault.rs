//! A switch with which tests stop a transaction at any step. Release builds ignore it.
//!
//! `JUSTASKME_FAULT=fail:3` makes the third step fail as on a full disk, `kill:3` kills the
//! process there, and `pause:3` waits there until stdin closes. None of these can lose a
//! write that was not flushed, so while the variable is set nothing is, which keeps tests quick.

use std::io;
use std::path::Path;

use crate::disk::Batch;
use crate::env::Env;
use crate::error::Failure;

pub struct Faults {
    /// What to do, and how many steps are left until then.
    armed: std::cell::Cell<Option<(Fault, u32)>>,
    is_set: bool,
}

#[derive(Clone, Copy)]
enum Fault {
    Fail,
    Kill,
    Pause,
}

impl Faults {
    pub fn from(env: &Env) -> Self {
        let switch = env
            .var("JUSTASKME_FAULT")
            .filter(|_| cfg!(debug_assertions));
        let armed = switch.and_then(|text| {
            let (fault, step) = text.split_once(':')?;
            let fault = match fault {
                "fail" => Fault::Fail,
                "kill" => Fault::Kill,
                "pause" => Fault::Pause,
                _ => return None,
            };
            Some((fault, step.parse().ok()?))
        });
        let (armed, is_set) = (armed.into(), switch.is_some());
        Self { armed, is_set }
    }

    pub fn sync(&self, batch: &mut Batch) -> Result<(), Failure> {
        if self.is_set { Ok(()) } else { batch.sync() }
    }

    /// Call before a write in place. A fault here comes when all but the end has been written.
    pub fn tearing_step(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        if let Some((Fault::Fail | Fault::Kill, ..2)) = self.armed.get() {
            let mut file = std::fs::File::options().write(true).open(path)?;
            io::Write::write_all(&mut file, &bytes[..bytes.len().saturating_sub(5)])?;
        }
        self.step()
    }

    /// Call before each change to the disk.
    pub fn step(&self) -> io::Result<()> {
        match self.armed.take() {
            None => Ok(()),
            Some((fault, left @ 2..)) => {
                self.armed.set(Some((fault, left - 1)));
                Ok(())
            }
            Some((Fault::Fail, _)) => Err(io::ErrorKind::StorageFull.into()),
            Some((Fault::Pause, _)) => io::copy(&mut io::stdin(), &mut io::sink()).map(drop),
            Some((Fault::Kill, _)) => {
                #[cfg(unix)]
                rustix::process::kill_process(
                    rustix::process::getpid(),
                    rustix::process::Signal::KILL,
                )?;
                std::process::exit(137)
            }
        }
    }
}
