//! The help of `justaskme guard`.

use super::{Both, HelpPage};

pub(super) const PAGES: &[HelpPage] = &[GUARD, CHECK];

const EXAMPLES: Both = [
    "\
Examples:
  justaskme guard check 'rm -rf dist drafts'
  justaskme guard check --cwd web --json 'git reset --hard'
  justaskme guard check --shell powershell 'Remove-Item .env'",
    "\
示例：
  justaskme guard check 'rm -rf dist drafts'
  justaskme guard check --cwd web --json 'git reset --hard'
  justaskme guard check --shell powershell 'Remove-Item .env'",
];

const GUARD: HelpPage = HelpPage {
    command: "guard",
    about: [
        "See what the guard makes of a command",
        "查看 guard 会如何处理一条命令",
    ],
    arguments: &[],
    examples: EXAMPLES,
};

const CHECK: HelpPage = HelpPage {
    command: "guard check",
    about: [
        "Print whether a command would pass, and what it would lose. Runs nothing",
        "输出一条命令是否会被放行、会丢失什么。不会运行它",
    ],
    arguments: &[
        (
            "command",
            ["The whole line, in quotes", "完整的命令行，请加引号"],
        ),
        (
            "cwd",
            [
                "The folder that it would run in, if not this one",
                "命令运行时所在的文件夹，默认是当前文件夹",
            ],
        ),
        (
            "shell",
            [
                "Its shell. Without this, sh; on Windows, either sh or powershell",
                "所用的 shell。默认是 sh；Windows 上同时按 sh 和 powershell 解析",
            ],
        ),
    ],
    examples: EXAMPLES,
};
