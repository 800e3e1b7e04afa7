//! Changing a file that has hard links. Only a write in place reaches all its names, and such a
//! write can be torn. So both contents lie beside the file until the transaction is over.

use std::io;

use super::fault::Faults;
use super::journal::Swap;
use super::recheck;
use crate::disk::{self, Action, Batch, Node};
use crate::error::Failure;
use crate::setup::plan::Step;

pub fn write(swap: &Swap, step: &Step, batch: &mut Batch, faults: &Faults) -> Result<(), Failure> {
    let explain = |error| Action::Write.failed(&swap.path, &error);
    let new = step.node_after().and_then(Node::bytes).unwrap_or_default();
    // From this rename on, recovery knows that the file may be torn.
    faults.step().map_err(explain)?;
    batch.rename(&swap.copy(), &swap.aside).map_err(explain)?;
    faults.sync(batch)?;
    faults.tearing_step(&swap.path, new).map_err(explain)?;
    recheck(step).inspect_err(|_| disk::try_remove(&swap.aside))?;
    batch.overwrite(&swap.path, new).map_err(explain)
}

/// False when somebody else has changed the file since the write began.
pub fn undo(swap: &Swap, batch: &mut Batch, faults: &Faults) -> io::Result<bool> {
    let Some(old) = disk::read_optional(&swap.aside)? else {
        return Ok(true);
    };
    let now = disk::read_optional(&swap.path)?;
    match (now, disk::read_optional(&swap.staged)?) {
        (Some(now), _) if now == old => Ok(true),
        (Some(now), Some(new)) if is_between(&now, &old, &new) => {
            faults.tearing_step(&swap.path, &old)?;
            batch.overwrite(&swap.path, &old).map(|()| true)
        }
        _ => Ok(false),
    }
}

/// Whether `now` is what writing one of the others over the other may leave. After a power cut,
/// bytes that never reached the disk read as zeros.
fn is_between(now: &[u8], old: &[u8], new: &[u8]) -> bool {
    let is_explained = |(at, byte)| [old.get(at), new.get(at), Some(&0)].contains(&Some(byte));
    now.len() >= old.len().min(new.len()) && now.iter().enumerate().all(is_explained)
}

#[cfg(test)]
mod tests {
    use super::is_between;

    #[test]
    fn every_torn_write_is_recognised_and_an_edit_is_not() {
        let (short, long) = (&b"a = 1\nz = 2\n"[..], &b"a = 1\nours = true\nz = 2\n"[..]);
        for (old, new) in [(short, long), (long, short)] {
            for written in 0..=new.len() {
                let torn = [&new[..written], old.get(written..).unwrap_or_default()].concat();
                assert!(is_between(&torn, old, new), "{}", torn.escape_ascii());
            }
            for edited in [
                &b"a = 1\n"[..],
                b"a = 3\nz = 2\n",
                &[long, b"b = 1\n"].concat(),
            ] {
                assert!(!is_between(edited, old, new), "{}", edited.escape_ascii());
            }
        }
    }
}
