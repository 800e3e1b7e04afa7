//! The pictures attached to drafts. They stay in memory until their answer is saved or sent, so
//! one that the person removes again never reaches the folder that the agent is told to read.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::answers::Answers;
use crate::error::Failure;
use crate::hash::sha256_hex;
use crate::picture::{Attachments, Picture};
use crate::question::{Answer, limits};
use crate::wording::{common, page as words};

pub struct Uploads {
    /// `None` without a data folder.
    store: Option<Attachments>,
    /// Oldest first.
    held: Vec<Upload>,
}

struct Upload {
    id: String,
    picture: Arc<Picture>,
    kept: Option<PathBuf>,
}

impl Uploads {
    pub fn new(data_dir: Option<&Path>) -> Self {
        Self {
            store: data_dir.map(Attachments::in_data_dir),
            held: Vec::new(),
        }
    }

    /// Returns the id by which a draft names it. That comes from its content, so a draft stays
    /// true when a tab gives its pictures to a restarted server.
    pub fn add(&mut self, picture: Picture, drafts: &Answers) -> String {
        let id = sha256_hex(picture.bytes())[..32].to_owned();
        if self.get(&id).is_some() {
            return id;
        }
        // With room for a few that no draft has named yet.
        if self.held.len() >= limits::PICTURES * (drafts.lines.len() + 1) {
            let is_named = |id: &str| {
                drafts
                    .lines
                    .iter()
                    .any(|line| line.draft.attachments.contains(&id.into()))
            };
            let unnamed = self.held.iter().position(|it| !is_named(&it.id));
            self.held.remove(unnamed.unwrap_or(0));
        }
        self.held.push(Upload {
            id: id.clone(),
            picture: Arc::new(picture),
            kept: None,
        });
        id
    }

    pub fn get(&self, id: &str) -> Option<Arc<Picture>> {
        let upload = self.held.iter().find(|it| it.id == id)?;
        Some(upload.picture.clone())
    }

    pub fn clear(&mut self) {
        self.held.clear();
    }

    /// Puts the path of a stored copy in the place of each id.
    pub fn store<'a>(
        &mut self,
        answers: impl IntoIterator<Item = &'a mut Answer>,
    ) -> Result<(), Failure> {
        for attachment in answers.into_iter().flat_map(|it| &mut it.attachments) {
            let lost = || Failure::new("failed", words::picture_lost(), words::attach_again());
            let mut held = self.held.iter_mut();
            let upload = held
                .find(|it| Path::new(&it.id) == attachment)
                .ok_or_else(lost)?;
            let homeless =
                || Failure::new("no_home", words::no_data_folder(), common::run_doctor());
            *attachment = match upload.kept.take().filter(|path| path.exists()) {
                Some(path) => path,
                None => self
                    .store
                    .as_ref()
                    .ok_or_else(homeless)?
                    .keep(&upload.picture)?,
            };
            upload.kept = Some(attachment.clone());
        }
        Ok(())
    }
}
