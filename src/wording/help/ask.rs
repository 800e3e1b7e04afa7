//! The help of `ask` and its kinds of question.

arguments! {
    QUESTION "question" =>
        "What to ask, in plain text or Markdown",
        "问题内容，纯文本或 Markdown";
    OPTION "option" => "An option (2 to 25 of them)", "一个选项（共需 2 到 25 个）";
    DESCRIBE "describe" =>
        "Add a description under an option",
        "在某个选项下面补充说明";
    PREVIEW "preview" =>
        "Show Markdown, code or a mock-up beside an option",
        "在某个选项旁显示 Markdown、代码或示意图";
}

pages! {
    "ask" {
        about => "Ask a question from a script", "在脚本中提问";
        "agent" =>
            "Who is asking, as the person will see it",
            "提问者的名字，回答的人会看到";
        "details" =>
            "Markdown to show with the question, such as a plan or a diff; - reads stdin",
            "随问题显示的 Markdown，如计划或 diff\n写 - 则从标准输入读取";
        "image" =>
            "A picture to show with the question; may be repeated",
            "随问题显示的图片，可多次指定";
        "no_prompt" =>
            "Do not ask in this terminal, only in the other channels",
            "不在当前终端提问，只发到其他渠道";
        "timeout" =>
            "How long to wait, such as 90s or 5m [default: the timeout_ms setting]",
            "等待多久，如 90s 或 5m\n默认取设置项 timeout_ms 的值";
        examples =>
            "\
Examples:
  justaskme ask confirm 'Deploy now?' && ./deploy
  tool=$(justaskme ask choice 'Which package manager?' -o npm -o pnpm --default pnpm)
  justaskme ask text 'Release name?' --timeout 5m --json
  git diff | justaskme ask confirm 'Commit this?' --details -

Exit codes: 0 answered (for confirm, yes), 4 no, 5 any other outcome.",
            "\
示例：
  justaskme ask confirm '现在部署吗？' && ./deploy
  tool=$(justaskme ask choice '用哪个包管理器？' -o npm -o pnpm --default pnpm)
  justaskme ask text '这个版本叫什么？' --timeout 5m --json
  git diff | justaskme ask confirm '提交这些改动吗？' --details -

退出码：0 已回答（confirm 为“是”），4 回答“否”，5 其他结果";
    }

    "ask choice" [QUESTION, OPTION, DESCRIBE, PREVIEW] {
        about => "Pick one option", "单选";
        "default" =>
            "Recommend this option and list it first",
            "推荐这个选项，并把它排在最前";
        "no_custom" => "Offer no custom reply", "不提供自定义回答";
        examples =>
            "Example:\n  justaskme ask choice 'Which one?' -o npm -o pnpm",
            "示例：\n  justaskme ask choice '用哪个？' -o npm -o pnpm";
    }

    "ask multi" [QUESTION, OPTION, DESCRIBE, PREVIEW] {
        about => "Pick several options", "多选";
        "default" =>
            "Recommend this option and list it first (repeatable)",
            "推荐这个选项，并把它排在最前；可多次指定";
        "min" =>
            "Pick at least this many [default: 1]",
            "至少选几项（默认：1）";
        "max" =>
            "Pick at most this many [default: all]",
            "最多选几项（默认：不限）";
        examples =>
            "Example:\n  justaskme ask multi 'Run what?' -o lint -o test --min 0",
            "示例：\n  justaskme ask multi '运行哪些？' -o lint -o test --min 0";
    }

    "ask confirm" [QUESTION] {
        about => "Yes or no", "确认：是或否";
        "default" =>
            "Recommend this answer; the prompt still starts on No",
            "推荐这个回答；光标仍然先停在“否”";
        "confirm_word" =>
            "Count a yes only once the person types this word",
            "必须输入这个确认词，“是”才算数";
        examples =>
            "Example:\n  justaskme ask confirm 'Drop it?' --confirm-word DROP",
            "示例：\n  justaskme ask confirm '要删除这张表吗？' --confirm-word DROP";
    }

    "ask text" [QUESTION] {
        about => "Type an answer", "填空";
        "default" => "Suggest this answer", "建议的回答";
        "placeholder" => "A hint at what to type", "提示该填什么";
        examples =>
            "Example:\n  justaskme ask text 'Branch name?' --default main",
            "示例：\n  justaskme ask text '分支叫什么？' --default main";
    }
}
