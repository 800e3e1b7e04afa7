//! The commands that are built into cmd.

use super::Follower;
use super::files::Transfer;
use super::paths::{Wildcards, is_like, last_name};
use super::state::Folder;
use super::statements::Ran;
use crate::guard::Doubt;
use crate::guard::look::Tool;
use crate::guard::table::{has, unknown};

impl Follower<'_> {
    /// `None` for any other program.
    pub(super) fn cmd_builtin(&mut self, program: &str, arguments: &[String]) -> Option<Ran> {
        let is_switch = |word: &&String| {
            word.starts_with('/')
                && word
                    .split('/')
                    .all(|part| part.len() < 2 || part.contains(':'))
        };
        let operands: Vec<&str> = arguments
            .iter()
            .filter(|word| !is_switch(word))
            .map(String::as_str)
            .collect();
        match (program, &operands[..]) {
            ("cd" | "chdir" | "pushd", [_, ..]) => {
                let ran = self.change_folder(&operands.join(" "), program == "pushd");
                // Without `/d`, a folder on another drive does not become the current one.
                let may_stay =
                    program != "pushd" && !has(arguments, "/d") && operands[0].contains(':');
                if may_stay && let Some(stayed) = &ran.if_failed {
                    let drive = |folder: &Folder| {
                        folder
                            .choices
                            .first()
                            .and_then(|path| Some(path.iter().next()?.to_ascii_uppercase()))
                    };
                    if drive(&stayed.shell.folder) != drive(&self.state.shell.folder) {
                        self.state.shell.merge(&stayed.shell);
                    }
                }
                return Some(ran);
            }
            ("cd" | "chdir" | "set", _) => {}
            ("rd" | "rmdir", _) if has(arguments, "/s") => self.delete(&operands, Tool::Recursive),
            ("del" | "erase", _) => {
                for operand in operands {
                    let files = self.del_matches(operand, has(arguments, "/s"));
                    self.delete(&files.unwrap_or_else(|| vec![unknown()]), Tool::FilesOnly);
                }
            }
            ("md" | "mkdir", _) => return Some(self.make_folders(&operands, true)),
            ("move", [from, to]) => {
                let sources = self.matches(from, from, Wildcards::WINDOWS);
                self.transfer(Transfer::Move, &sources, to, true);
            }
            ("ren" | "rename", [from, name]) => self.rename(from, name),
            ("copy" | "xcopy", [from, to]) => {
                self.copy_template(&[from], to);
                self.transfer(Transfer::CopyContent, &[from], to, true)
            }
            ("mklink", [link, to]) => self.transfer(Transfer::Link, &[to], link, false),
            _ if program.len() == 2 && program.ends_with(':') => {
                self.state.shell.folder = Folder::default()
            }
            _ => return None,
        }
        Some(Ran::default())
    }

    /// `del` takes a folder for all the files in it. With `/s` it looks for the name in every subfolder.
    fn del_matches(&mut self, operand: &str, is_deep: bool) -> Option<Vec<String>> {
        let Ok(paths) = self.locate(operand) else {
            return Some(vec![operand.to_owned()]);
        };
        if self.traces.is_cut_at_quote {
            return Some(vec![operand.to_owned()]);
        }
        let (folder, name) = if paths.iter().any(|path| path.is_dir()) {
            (operand, "*")
        } else {
            (
                operand
                    .trim_end_matches(['/', '\\'])
                    .strip_suffix(last_name(operand))?,
                last_name(operand),
            )
        };
        let pattern = name.replace("*.*", "*").replace('[', "[[]");
        let (mut files, mut links) = (Vec::new(), Vec::new());
        self.note_listing(folder);
        self.descend(folder, &mut |path, entry, _| {
            links.extend((is_deep && entry.is_link).then(|| path.to_owned()));
            if !entry.is_folder && is_like(&entry.name, &pattern, true) != Some(false) {
                files.push(path.to_owned());
            }
            is_deep
        })?;
        files.push(operand.to_owned());
        for link in self.leading_out(folder, links) {
            self.doubt(Doubt::Link(link.into()));
        }
        Some(files)
    }
}
