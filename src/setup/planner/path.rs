//! The program's place on PATH. It is asked for once, and then lasts as long as the program does,
//! whichever host's receipt has it.

use super::apply::apply;
use super::pending::Pending;
use super::receipts::Receipts;
use super::target::InstallOptions;
use crate::disk;
use crate::error::Failure;
use crate::setup::claim::{Claim, ClaimKind, Spot};
use crate::setup::draft::Draft;
use crate::setup::receipt::{Receipt, Recorded};
use crate::setup::shell;
use crate::wording::path as words;

/// What this host holds of PATH.
pub fn path_claims(receipts: &Receipts) -> Vec<Recorded> {
    let held = receipts.own.iter().flat_map(Receipt::path_claims);
    held.cloned().collect()
}

/// Adds to `held`.
pub fn add_to_path(receipts: &Receipts, pending: &mut Pending, held: &mut Vec<Recorded>) {
    let claims = shell::claims(pending.site).map_err(|failure| pending.warn(failure));
    let mut claims = claims.unwrap_or_default();
    // bash's two files are often one, through a link.
    claims.dedup_by_key(|claim| claim.location());
    for claim in claims {
        if let Some(recorded) = put_on_path(receipts, pending, &claim) {
            held.retain(|old| old.location() != recorded.location());
            held.push(recorded);
        }
    }
}

/// The program stays for another host, so that one's receipt takes over its place on PATH.
pub fn hand_over_path(receipts: &mut Receipts) -> Option<Receipt> {
    let mut claims = path_claims(receipts);
    claims.retain(|recorded| !receipts.is_shared(&recorded.location()));
    let (Some(heir), false) = (receipts.others.first_mut(), claims.is_empty()) else {
        return None;
    };
    for recorded in claims {
        let path = recorded.location().path;
        let made = receipts.made.iter().filter(|made| path.starts_with(made));
        heir.made.extend(made.cloned());
        heir.claims.push(recorded);
    }
    Some(heir.clone())
}

/// An install is of use without PATH, so a failure is only a warning.
pub fn put_on_path(receipts: &Receipts, pending: &mut Pending, claim: &Claim) -> Option<Recorded> {
    let applied = check_profile(&mut pending.draft, claim)
        .and_then(|()| apply(receipts, pending, claim, &InstallOptions::default()));
    applied.unwrap_or_else(|failure| {
        let message = words::not_added(failure.message);
        let warning = Failure::new(failure.code, message, shell::by_hand(claim));
        pending.warn(warning);
        None
    })
}

/// Fails if the profile would have to change and cannot.
fn check_profile(draft: &mut Draft, claim: &Claim) -> Result<(), Failure> {
    let ClaimKind::Block(line) = &claim.kind else {
        return Ok(());
    };
    let body = draft.value(&claim.path, &Spot::ShellBlock)?;
    if body.is_some_and(|body| body == **line) {
        return Ok(());
    }
    // The file, or else the folder in which it would be made.
    let nearest = claim.path.ancestors().find(|path| path.exists());
    nearest.map_or(Ok(()), disk::check_writable)
}
