//! What the guard holds. `docs/hooks.md` lists the same rules for the user.

use super::form::{Form, form};
use crate::wording::{Text, guard as words};

pub struct Rule {
    pub id: &'static str,
    pub(super) reason: fn() -> Text,
    pub(super) forms: &'static [Form],
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for Rule {}

impl std::fmt::Debug for Rule {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(self.id)
    }
}

const REMOVE_ITEM: &str = "remove-item|ri|rm|rmdir|rd|del|erase";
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

/// The commands that list all that is under a folder.
pub static TREE_LISTERS: &[Form] = &[
    form("find|fd|fdfind", ""),
    form("get-childitem|gci|ls|dir", "").with("-Recurse|-Depth|/s"),
    form("git", "ls-files"),
    form("rg", "").with("--files|-l"),
    form("grep", "").with("-r|-R -l"),
];

#[rustfmt::skip]
pub static RULES: &[Rule] = &[
    Rule { id: "delete-folder", reason: words::delete_folder, forms: &[
        form("rm", "").with("-r|-R|--r*").unless(WHAT_IF),
        form(REMOVE_ITEM, "").with("-Recurse").unless(WHAT_IF),
        form("rd|rmdir", "").with("/s"),
        form("rimraf|del-cli", "").unless("--dry-run|--version"),
        form("::delete", "").with("$true"),
        form("::deletedirectory|::deletefolder", ""),
        form(PYTHON, "").given(&["rmtree ("]),
        form("node|bun|deno", "").given(&["rm|rmsync|rmdir|rmdirsync|remove|removesync ( .. recursive true"]),
    ]},
    Rule { id: "delete-found", reason: words::delete_found, forms: &[
        form("find", "").with("-delete"),
        form("del|erase", "").with("/s"),
        form(REMOVE_ITEM, "").on_a_tree().unless(WHAT_IF),
        form("unlink|shred|::delete", "").on_a_tree(),
    ]},
    Rule { id: "mirror", reason: words::mirror, forms: &[
        form("rsync", "").with("--del|--delete*").unless("-n|--dry-run|--list-only"),
        form("robocopy", "").with("/mir|/purge").unless("/l"),
        form("rclone", "sync").unless(DRY_RUN),
        form("aws", "s3 sync").with("--delete").unless("--dryrun"),
    ]},
    Rule { id: "git-discard", reason: words::git_discard, forms: &[
        form("git", "reset").with("--hard"),
        form("git", "checkout").with("--|.|./|-f|--force"),
        form("git", "switch").with("-f|--force|--discard-changes"),
        form("git", "restore").unless("-S|--staged"),
        form("git", "restore").with("-W|--worktree"),
        form("git", "rm").with("-r -f|--force").unless("-n|--dry-run|--cached"),
        form("git", "worktree remove").with("-f|--force"),
        form("git", "stash drop|clear"),
    ]},
    Rule { id: "git-clean", reason: words::git_clean, forms: &[
        form("git", "clean").with("-f|--force|-d|-x|-X").unless(DRY_RUN),
    ]},
    Rule { id: "git-push", reason: words::git_push, forms: &[
        form("git", "push").with("-f|--force|--force-with-lease*|+*|-d|--delete|:*|--mirror|--prune").unless(DRY_RUN),
    ]},
    Rule { id: "git-history", reason: words::git_history, forms: &[
        form("git", "branch").with("-D"),
        form("git", "branch").with("-d|--delete -f|--force"),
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
        form("alembic", "downgrade base").unless("--sql"),
        form("flyway", "clean"),
    ]},
    Rule { id: "disk", reason: words::disk, forms: &[
        form("dd", "").with(r"of=/dev/*|of=\\.\*").unless("of=/dev/null|of=/dev/std*|of=/dev/shm/*|of=/dev/fd/*"),
        form(">|tee|shred|blkdiscard", "").with(DISKS),
        form("mkfs*|mke2fs|mkswap|newfs*", "").with("/dev/*|$*").unless("-n"),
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
        form("aws", "s3 rm").with("--recursive").unless("--dryrun"),
        form("gcloud|az|doctl", ".. delete|delete-batch"),
        form("gcloud|gsutil|ossutil*", ".. rm").with("-r|-R|--recursive"),
        form("aliyun|tccli", ".. delete*|terminate*").unless("help"),
        form("rclone", "purge|delete").unless(DRY_RUN),
        form("fly|flyctl|heroku", ".. destroy|apps:destroy|pg:reset"),
        form("gh", "repo delete"),
        form("remove-az*|remove-vm", "").unless(WHAT_IF),
    ]},
    Rule { id: "volumes", reason: words::volumes, forms: &[
        form(DOCKER, "volume rm|remove|prune"),
        form(DOCKER, "system prune|reset"),
        form(DOCKER, "compose down").with("-v|--volumes").unless("--dry-run"),
        form("docker-compose|podman-compose", "down").with("-v|--volumes").unless("--dry-run"),
        form("wsl", "--unregister"),
    ]},
];
