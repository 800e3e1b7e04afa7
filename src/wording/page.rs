//! The page, and opening it.

pub use super::question::*;

sentences! {
    not_opened_for_hook() =>
        "`http_open` is off, and the page for this question has no address to hand out.",
        "`http_open` 已关闭，而这个问题的页面不会给出地址。";
    place() => "on the page", "在网页上";
    answer_at(address) => "answer at {address}", "请在此回答：{address}";
    forward(command) =>
        "to reach it from your own machine, run: {command}",
        "要从你自己的电脑访问，请运行：{command}";
    no_token(error) =>
        "The page could not get a random token: {error}.",
        "无法为网页生成随机令牌：{error}。";
    cannot_listen(host, error) =>
        "The page cannot listen on {host}: {error}. Check the `http_host` setting.",
        "网页无法监听 {host}：{error}。请检查设置项 `http_host`。";
    never_loaded() =>
        "No browser loaded the page. Set BROWSER to one that works.",
        "没有浏览器打开这个网页。请把 BROWSER 设为可用的浏览器。";
    no_browser(cause) =>
        "No browser could be opened: {cause}. Set BROWSER to a program that opens one, or keep \
         `justaskme inbox` running in a terminal.",
        "无法打开浏览器：{cause}。请把 BROWSER 设为能打开浏览器的程序，或在终端里一直运行 `justaskme inbox`。";
    opener_failed(name, status) => "{name} failed ({status})", "{name} 运行失败（{status}）";
    opener_not_started(name, error) =>
        "{name} could not be started ({error})",
        "{name} 无法启动（{error}）";
    bad_browser_variable() =>
        "BROWSER names no graphical browser that is installed",
        "BROWSER 里没有已安装的图形浏览器";
    no_opener() => "no opener, such as xdg-open, is installed", "没有安装 xdg-open 之类的程序";
    over_ssh() => "this is an SSH session", "当前是 SSH 会话";
    no_display() => "there is no display", "没有图形界面";
    only_loopback() =>
        "This page accepts requests only from itself, at a loopback address.",
        "这个网页只接受它自己通过本机回环地址发来的请求。";
    not_here() =>
        "No question is open at this address. `justaskme inbox` lists them.",
        "这个地址没有待回答的问题。运行 `justaskme inbox` 可查看全部问题。";
    cannot_send(cause, fix) => "Not sent: {cause}. {fix}", "没有发送：{cause}。{fix}";
    wrong_form() => "That is not this page's form.", "这不是本网页的表单。";
    too_large(max) =>
        "That was too long to send. Keep it to {max} characters.",
        "内容太长，没有发送。最多 {max} 个字符。";

    title(project, agent) => "{project} · {agent} asks", "{project} · {agent} 提问";
    closes_at(time) => "Closes at {time}", "截止 {time}";
    sent_to(agent) => "Sent to {agent}", "已发送给 {agent}";
    missed() => "Missed, but you can still answer", "已错过，仍可补答";
    correcting() => "Correcting your answer", "正在更正你的回答";
    late_answer_for(agent) => "Late answer for {agent}", "给 {agent} 的补答";
    correction_for(agent) => "Correction for {agent}", "给 {agent} 的更正";
    has_ended(ending, sent) =>
        "This question was {ending}. {sent} You can still copy what you typed.",
        "这个问题{ending}。{sent}你输入的文字仍可复制。";
    has_timed_out(sent) =>
        "This question timed out. {sent} You can still copy what you typed.",
        "这个问题已超时。{sent}你输入的文字仍可复制。";
    only_ticked_sent() => "Only the answers with a tick reached the agent.", "只有打勾的回答已送达。";
    only_first_sent() => "The agent got only what was sent first.", "只有最先发送的内容已送达。";
    nothing_sent() => "Nothing here was sent.", "这里的内容没有发送。";
    language_tag() => "en", "zh-Hans";
    unreachable() =>
        "The agent cannot be reached, and may have stopped. What you typed is still here.",
        "连接不上提问方，它可能已经退出。你输入的文字还在。";
    perhaps_not_sent() =>
        "The agent cannot be reached, so that may not have been sent. What you typed is still here.",
        "连接不上提问方，刚才的内容可能没有发出。你输入的文字还在。";
    interrupted() =>
        "This page opened while you were typing. Check your answer, then press Enter again.",
        "页面打开时你正在打字。请检查回答，再按一次回车。";
    stray_keys() =>
        "No question is open, so what you typed was not entered. Open one to change its answer.",
        "当前没有展开的问题，你输入的内容没有记下。要修改回答，请先展开那一题。";
    typed_late() =>
        "You entered this after sending, so the agent did not get it:",
        "以下内容是发送之后输入的，没有送达：";
    time_is_up() =>
        "Time is up, and this can no longer be sent. You can still copy what you typed.",
        "已超时，无法再发送。你输入的文字仍可复制。";
    pick_key() => "pick", "选择";
    add_a_note_key() => "add a note", "加备注";
    question_key() => "question", "切换问题";
    was_sent() => "Sent", "已发送";
    has_run_out() => "That question timed out.", "那个问题已超时。";
    was(ending) => "That question was {ending}.", "那个问题{ending}。";
    not_sent() => "Not sent", "未发送";
    needs_an_answer() => "Needs an answer", "尚未回答";
    next() => "Next", "下一题";
    decline_the_rest() => "Decline the rest", "拒答其余问题";
    send_all() => "Send all", "全部发送";
    not_sent_yet() => "Not sent yet", "尚未发送";
    cancel() => "Cancel", "取消";
    was_cancelled() => "Cancelled", "已取消";
    close_tab() => "You can close this tab.", "可以关闭这个页面了。";
    was_declined() => "Declined", "已拒绝回答";
    no_preview() => "No preview", "没有预览";
    your_instruction() => "Your instruction", "你的指令";
    your_reply() => "Your reply", "你的回答";
    your_reply_is_no_yes() => "Your reply (not a yes)", "你的回答（不算同意）";
    instruction_or_note() => "Instruction or note", "指令或备注";
    note_or_custom_reply() => "Note or custom reply", "备注或自定义回答";
    note_or_instead() => "Note, or what to do instead", "备注，或写下想改成怎么做";
    attach() => "Add pictures", "添加图片";
    paste_or_drop() => "or paste or drop them here", "也可以直接粘贴或拖进来";
    your_picture() => "Your picture", "你附上的图片";
    remove_picture() => "Remove this picture", "移除这张图片";
    picture_lost() => "an attached picture is no longer here", "有一张附图已经不在了";
    picture_is_gone() =>
        "An attached picture is no longer here. Remove it, and attach it again.",
        "有一张附图已经不在了。请先移除它，再重新添加。";
    attach_again() => "Remove it, and attach it again.", "请先移除它，再重新添加。";
    no_data_folder() => "there is no data folder to keep pictures in", "没有可以存放图片的数据目录";
    shortcut_hint() =>
        "This picks what is marked above. Keep typing to write a reply instead.",
        "这会选中上面标出的选项。继续输入则作为文字。";
    or_type_a_number() => "Or type a number", "也可输入序号";
    restore_text() => "Bring back my text", "恢复我输入的文字";
    use_this() => "Use", "填入";
    note_refuses() => "Note (more than an \"ok\" stops this)", "备注（除“好的”外，写了就不会执行）";
    note_caption() => "Note (optional)", "备注（可选）";
    answer_or_skip() => "Answer this or skip it.", "请回答或跳过这一题。";
}
