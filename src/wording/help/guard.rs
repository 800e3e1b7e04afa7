//! The help of `justaskme guard`.

use super::{Both, HelpPage};

pub(super) const PAGES: &[HelpPage] = &[GUARD, CHECK, LIST, FORGET];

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
        "See what the guard makes of a command, and what you always allow",
        "查看 guard 会如何处理一条命令，以及你总是允许的操作",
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

const ALWAYS_EXAMPLES: Both = [
    "\
Examples:
  justaskme guard list
  justaskme guard forget 3f9a1c07be
  justaskme guard forget --all",
    "\
示例：
  justaskme guard list
  justaskme guard forget 3f9a1c07be
  justaskme guard forget --all",
];

const LIST: HelpPage = HelpPage {
    command: "guard list",
    about: [
        "List what you always allow, in each project",
        "列出你选择了“在此项目中总是允许”的操作",
    ],
    arguments: &[],
    examples: ALWAYS_EXAMPLES,
};

const FORGET: HelpPage = HelpPage {
    command: "guard forget",
    about: [
        "Stop always allowing something, so that you are asked again",
        "取消“总是允许”，此后重新询问",
    ],
    arguments: &[
        (
            "id",
            [
                "An id from `justaskme guard list`",
                "`justaskme guard list` 列出的 ID",
            ],
        ),
        (
            "all",
            ["Every entry, in every project", "所有项目中的全部条目"],
        ),
    ],
    examples: ALWAYS_EXAMPLES,
};
