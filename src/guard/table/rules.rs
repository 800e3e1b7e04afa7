//! The commands whose harm cannot be looked at. `docs/guard.md` lists the same rules for the user.

use super::code::has_phrase;
use super::form::{Form, form};
use crate::wording::{Text, guard as words};

pub struct Rule {
    pub id: &'static str,
    pub reason: fn() -> Text,
    pub(super) forms: &'static [Form],
}

impl Rule {
    /// `input` is the text that is piped to the program.
    pub fn fits(&self, program: &str, arguments: &[String], input: &[String]) -> bool {
        self.forms.iter().any(|form| {
            let values = arguments.iter().map(|argument| option_value(argument));
            let mut texts = values.chain(input.iter().map(String::as_str));
            form.rest(program, arguments).is_some()
                && (form.phrases.is_empty() || texts.any(|text| has_phrase(text, form.phrases)))
        })
    }
}

/// The code in `--command=CODE` or `-eCODE`.
fn option_value(argument: &str) -> &str {
    match argument.as_bytes() {
        [b'-', b'-', b'a'..=b'z', ..] => argument.split_once('=').unwrap_or_default().1,
        [b'-', b'a'..=b'z' | b'A'..=b'Z', ..] if argument.contains(' ') => &argument[2..],
        [b'-', b'a'..=b'z' | b'A'..=b'Z', ..] => "",
        _ => argument,
    }
}

const WHAT_IF: &str = "-WhatIf|-wi";
const DRY_RUN: &str = "-n|--dry-run";
const DOCKER: &str = "docker|podman|nerdctl";
const TERRAFORM: &str = "terraform|tofu|terragrunt";
const PYTHON: &str = "python*|py";
const DISKS: &str = r"/dev/sd*|/dev/hd*|/dev/vd*|/dev/xvd*|/dev/nvme*|/dev/mmcblk*|/dev/disk*|/dev/rdisk*|/dev/md*|/dev/mapper/*";
const SQL_CLIENTS: &str = "psql|pgcli|mysql|mariadb|mycli|mysqlsh|sqlite3|sqlite|duckdb|sqlcmd|invoke-sqlcmd|sqlplus|clickhouse*|cqlsh|cockroach|bq|wrangler";
const SQL: &[&str] = &[
    "drop table|database|schema|keyspace|column|partition|owned|tablespace",
    "; truncate",
    "truncate table",
    "; delete",
    "delete from",
];

/// The commands whose targets the guard looks at. In a line that it cannot parse, it has only these words.
#[rustfmt::skip]
pub(super) static LOOKED_AT: &[Form] = &[
    form("rm|unlink|shred|rimraf|del-cli|remove-item|ri|rd|del|erase|::delete*", ""),
    form("rmdir", "").with("/s|-Recurse"),
    form("find", "").with("-delete"),
    form("git", "clean|restore|checkout"),
    form("git", "reset").with("--ha*"),
    form("git", "switch|push|worktree|branch").with("-f|--force*|--discard-changes|-C|-D|-M|-d|--delete|--mirror|--prune|+*|:*|remove"),
    form("git", "stash drop|clear"),
    form("git", "reset").with("--merge|--keep"),
    form(PYTHON, "").given(&["rmtree|unlink (", "os remove ("]),
    form("node|bun|deno", "").given(&["rm|rmsync|rmdirsync|unlinksync|removesync ("]),
];

#[rustfmt::skip]
pub static RULES: &[Rule] = &[
    Rule { id: "mirror", reason: words::mirror, forms: &[
        form("rsync", "").with("--del|--delete*").unless("-n|--dry-run|--list-only"),
        form("robocopy", "").with("/mir|/purge").unless("/l"),
        form("rclone", "sync").unless(DRY_RUN),
        form("aws", "s3 sync").with("--delete").unless("--dryrun"),
        form("azcopy", "sync").with("--delete-destination").unless("--dry-run"),
        form("gsutil", "rsync").with("-d").unless("-n"),
        form("gcloud", "storage rsync").with("--delete-unmatched-destination-objects").unless("--dry-run"),
    ]},
    Rule { id: "git-discard", reason: words::git_discard, forms: &[
        form("git", "checkout-index").with("-f|--force"),
        form("git", "read-tree").with("--reset -u"),
        form("git", "submodule deinit|update").with("-f|--force"),
    ]},
    // A push with a lease comes under this rule too, if it may go to the default branch.
    Rule { id: "git-push", reason: words::git_push, forms: &[
        form("git", "push").with("-f|--force|+*|-d|--delete|:*|--mirror|--prune").unless(DRY_RUN),
    ]},
    Rule { id: "git-history", reason: words::git_history, forms: &[
        form("git", "lfs migrate import|export"),
        form("git", "update-ref").with("-d"),
        form("git", "reflog expire|delete|drop").unless(DRY_RUN),
        form("git", "gc").with("--prune=now|--prune=all"),
        form("git", "prune").unless(DRY_RUN),
        form("git", "filter-branch|filter-repo").unless("--dry-run|--analyze|--version"),
        form("git-filter-repo|bfg", "").unless("--dry-run|--analyze|--version"),
    ]},
    Rule { id: "database-drop", reason: words::database_drop, forms: &[
        form(SQL_CLIENTS, "").given(SQL).unless(":memory:"),
        form("mongo|mongosh", "").given(&["drop|dropdatabase|deletemany|remove ("]),
        form("redis-cli|valkey-cli", "").given(&["flushall|flushdb"]),
        form("dropdb", "").unless("--version"),
        form("mysqladmin|mariadb-admin", "drop"),
        form("pg_restore", "").with("-c|--clean"),
        form("mongorestore", "").with("--drop").unless("--dryRun"),
    ]},
    Rule { id: "database-reset", reason: words::database_reset, forms: &[
        form("prisma", "migrate reset"),
        form("prisma", "db push").with("--force-reset|--accept-data-loss"),
        form("supabase", "db reset"),
        form("rails|rake|sequelize*", "db:drop*|db:reset|db:purge|db:migrate:reset|db:schema:load"),
        form("php", "*artisan migrate:fresh|migrate:reset|migrate:refresh|db:wipe").unless("--pretend"),
        form(PYTHON, "*manage.py flush|reset_db"),
        form("manage.py|django-admin", "flush|reset_db"),
        form("dotnet", "ef database drop").unless("--dry-run"),
        form("alembic", "downgrade").unless("--sql"),
        form("flask", "db downgrade").unless("--sql"),
        form(PYTHON, "*manage.py migrate").with("zero"),
        form("drizzle-kit", "push*").with("--force"),
        form("typeorm*", "schema:drop"),
        form("knex", "migrate:rollback").with("--all"),
        form("mix", "ecto.drop|ecto.reset"),
        form("sqlx|diesel", "database|db drop|reset"),
        form("liquibase", "drop-all|dropAll"),
        form("flyway", "clean"),
    ]},
    Rule { id: "disk", reason: words::disk, forms: &[
        form("dd", "").with(r"of=/dev/*|of=\\.\*").unless("of=/dev/null|of=/dev/std*|of=/dev/shm/*|of=/dev/fd/*"),
        form(">|tee|shred|blkdiscard", "").with(DISKS),
        form("mkfs*|mke2fs|mkswap|newfs*", "").with("/dev/*|\u{fffd}*").unless("-n"),
        form("wipefs", "").with("-a|--all|-o|--offset").unless("-n|--no-act"),
        form("fdisk|sfdisk|gdisk", "").with(DISKS).unless("-l|--list|-d|--dump|-n|--no-act|-J|--json"),
        form("sgdisk", "").with("-Z|-z|--zap*|-o|--clear|-d|--delete").unless("-P|--pretend"),
        form("parted", ".. mklabel|mkpart|rm"),
        form("cryptsetup", "luksFormat|erase|luksErase"),
        form("lvremove|vgremove|pvremove", "").unless("-t|--test"),
        form("zfs|zpool", "destroy").unless("-n"),
        form("diskutil", "erase*|zeroDisk|randomDisk|secureErase|partitionDisk|reformat"),
        form("format", "*:|*:\\"),
        form("diskpart", "").given(&["clean|format|delete"]),
        form("diskpart", "").with("/s"),
        form("format-volume|clear-disk|initialize-disk|remove-partition", "").unless(WHAT_IF),
    ]},
    Rule { id: "infrastructure", reason: words::infrastructure, forms: &[
        form(TERRAFORM, "state rm").unless("-dry-run"),
        form(TERRAFORM, "workspace delete"),
        form(TERRAFORM, "destroy").unless("-help"),
        form(TERRAFORM, "apply").with("-destroy|--destroy"),
        form("terragrunt", "run-all|run destroy"),
        form("pulumi", "destroy|down").unless("--preview-only"),
        form("cdk|cdktf|vagrant", "destroy"),
        form("serverless|sls", "remove"),
        form("kubectl|oc", "delete").unless("--dry-run"),
        form("helm", "uninstall|delete|del|un").unless("--dry-run"),
        form("eksctl|kind|minikube|sam", "delete"),
        form("aws", ".. delete-*|terminate-*").unless("--dry-run|help|s3"),
        form("aws", "s3 rb"),
        form("aws", "s3 rm").unless("--dryrun"),
        form("azcopy", "remove|rm").unless("--dry-run"),
        form("gcloud|az|doctl", ".. delete|delete-batch"),
        form("gcloud|gsutil|ossutil*", ".. rm|rb"),
        form("aliyun|tccli", ".. delete*|terminate*").unless("help"),
        form("rclone", "purge|delete|deletefile").unless(DRY_RUN),
        form("fly|flyctl|heroku", ".. destroy|apps:destroy|pg:reset"),
        form("gh|glab", "repo|project|release delete"),
        form("gh|glab", "api").with("delete"),
        form("vercel", "remove|rm"),
        form("wrangler|supabase|netlify|firebase", ".. delete|*:delete"),
        form("remove-az*|remove-vm", "").unless(WHAT_IF),
    ]},
    Rule { id: "volumes", reason: words::volumes, forms: &[
        form(DOCKER, "volume rm|remove|prune"),
        form(DOCKER, "system prune|reset"),
        form(DOCKER, "compose down").with("-v|--volumes").unless("--dry-run"),
        form("docker-compose|podman-compose", "down").with("-v|--volumes").unless("--dry-run"),
        form("wsl", "--unregister"),
    ]},
    Rule { id: "apply", reason: words::apply, forms: &[
        form(TERRAFORM, ".. apply").with("-auto-approve|--auto-approve").unless("-destroy|--destroy"),
        form("pulumi", "up|update").with("-y|--yes|-f|--skip-preview"),
    ]},
    Rule { id: "publish", reason: words::publish, forms: &[
        form("npm|pnpm|yarn|bun|lerna|changeset|cargo|poetry|uv|hatch|flit|pdm|vsce|ovsx|deno|jsr", "publish|unpublish|yank").unless("--dry-run"),
        form("yarn", "npm publish").unless("--dry-run"),
        form("dart|flutter", "pub publish").unless(DRY_RUN),
        form("twine", "upload"),
        form("gem", "push|yank"),
        form("dotnet", "nuget push|delete"),
        form("nuget|choco", "push|delete"),
        form("mvn|mvnw", ".. deploy"),
        form("gh|glab", "release create").unless("-d|--draft"),
        form("publish-module|publish-script|publish-psresource", "").unless(WHAT_IF),
    ]},
    Rule { id: "device", reason: words::device, forms: &[
        form("pm", "clear|uninstall").unless("-k"),
        form("adb", "uninstall").unless("-k"),
        form("fastboot", "erase|format|-w"),
        form("xcrun", "simctl erase|delete").unless("unavailable"),
    ]},
    Rule { id: "system", reason: words::system, forms: &[
        form("vssadmin|wbadmin|bcdedit|reg", "delete|/delete"),
        form("wmic", "shadowcopy .. delete"),
        form("tmutil", "delete*"),
        form("clear-recyclebin", "").unless(WHAT_IF),
        form("crontab", "").with("-r"),
        form("userdel|deluser", "").with("-r|--remove|--remove-home"),
    ]},
];
