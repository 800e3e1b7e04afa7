//! Cards in any chat.

pub use super::question::*;

sentences! {
    // In Chinese a chat's name comes first, as a Latin one brings a space with it.
    not_set_up(name) => "{name} is not set up", "{name}尚未设置";
    run_setup(chat) => "Run `justaskme {chat} setup`.", "请运行 `justaskme {chat} setup`。";
    lacks_one(name, key) => "{name} is half set up: it lacks {key}", "{name}只设置了一半：缺少 {key}";
    lacks_two(name, one, other) =>
        "{name} is half set up: it lacks {one} and {other}",
        "{name}只设置了一半：缺少 {one} 和 {other}";
    set_up_or_turn_off(chat) =>
        "Run `justaskme {chat} setup`, or `justaskme {chat} off`.",
        "请运行 `justaskme {chat} setup`，或运行 `justaskme {chat} off` 关闭它。";
    then_test(fix, chat) =>
        "{fix} Then run `justaskme {chat} test`.",
        "{fix}然后运行 `justaskme {chat} test`。";
    run_again() =>
        "Run the same command again. What you did on the platform is kept.",
        "请再运行一次同样的命令。你在平台上做的设置都还在。";
    paired() => "That is the code. Questions will come here.", "验证码正确，以后问题会发到这里。";
    when_to_send() =>
        "\nWhen should questions come to your phone?\n  1  Always\n  2  Only when I am away from this computer\n\
         Press 1 or 2. Enter keeps the current choice; the default is 1.",
        "\n什么时候把问题发到手机上？\n  1  每次都发\n  2  只在我离开电脑时发\n请按 1 或 2。按回车则保持现有设置（默认为 1）。";
    sent_when_away(limit) =>
        "Cards will come after {limit} with no input, on a locked screen, or after `justaskme away on`.",
        "连续 {limit}没有操作、锁屏或运行 `justaskme away on` 之后，才会发送卡片。";
    still_only_when_away(chat) =>
        "\"Only when I am away\" is still set. To get every question, run `justaskme config set {chat}.delay_ms 0`.",
        "仍沿用“只在我离开电脑时发”。想每次都收到，请运行 `justaskme config set {chat}.delay_ms 0`。";
    try_it(chat) =>
        "Try it with `justaskme {chat} test`, then restart your agents.",
        "先运行 `justaskme {chat} test` 试一下，再重启你的智能体。";
    works(name) => "{name} works. Your tap arrived.", "{name}工作正常，已收到你的点击。";
    already_off(name) => "{name} is not set up; nothing to do.", "{name}尚未设置，无需操作。";
    check_network(chat) =>
        "Check the network and {chat}.base_url. To name a proxy, run `justaskme config set proxy -` and type its address.",
        "请检查网络和 {chat}.base_url。如需指定代理，请运行 `justaskme config set proxy -` 并输入代理地址。";
    too_many_connections() => "the app has too many connections", "应用的连接数太多";
    one_app_each() =>
        "Give each machine an app of its own, and use it for nothing else.",
        "请给每台电脑单独建一个应用，并且不要另作他用。";
    lacks_permission() => "the app lacks a permission", "应用缺少权限";
    app_rate_limited() => "the app is over its rate limit", "应用的请求过于频繁";
    was_refused() => "the request was refused", "请求被拒绝";
    try_or_upgrade() => "Try again. If it keeps happening, upgrade justaskme.", "请重试。如果仍然如此，请升级 justaskme。";
    last_card_refused(cause) => "the last card was not sent: {cause}", "上一张卡片没有发出：{cause}";
    open_link(link) =>
        "Open this link, or scan the code below:\n{link}\n",
        "请打开这个链接，或扫描下面的二维码：\n{link}\n";
    window_too_narrow(columns) =>
        "(The code needs a window {columns} columns wide.)",
        "（窗口至少要有 {columns} 列宽才能显示二维码。）";
    window_too_short() =>
        "(Make this window taller to see the whole code.)",
        "（请把窗口拉高，以显示完整的二维码。）";
    not_paired() =>
        "the bot got no message with the code, so nothing was saved",
        "机器人没有收到验证码，因此没有保存任何设置";
    waiting_for_tap() =>
        "A card is in your chat with the bot. Waiting for your tap…",
        "卡片已发到你和机器人的会话里。正在等你点击…";
    no_tap() => "no tap arrived in time", "超时了，没有收到点击";
    test_ended(ending) => "the test was {ending}", "测试{ending}";
    tap_next_time() => "Run it again, and tap the card.", "请再运行一次，并点击卡片。";
    wait_a_minute() => "Wait a minute.", "请过一分钟再试。";
    try_later() => "Try again in a moment.", "请稍后重试。";

    dropped_out(place, cause, fix) =>
        "No card can be answered {place}: {cause}. {fix}",
        "无法{place}回答卡片：{cause}。{fix}";
    bad_proxy(variable) =>
        "{variable} is not an http:// or socks5:// address",
        "{variable} 不是 http:// 或 socks5:// 地址";
    correct_proxy(variable, host) =>
        "Correct {variable}, or list {host} in NO_PROXY.",
        "请改正 {variable}，或把 {host} 加入 NO_PROXY。";
    failed_through(server, proxy, cause) =>
        "{server}, through the proxy {proxy}: {cause}",
        "{server}（经代理 {proxy}）：{cause}";
    needs_terminals_proxy(variable, cause) =>
        "works only through this terminal's {variable}. An agent started from the desktop lacks it, and gets: {cause}",
        "只有通过当前终端的 {variable} 才能连上。从桌面启动的智能体没有这个变量，会遇到：{cause}";
    fails_with_terminals_proxy(variable, cause) =>
        "works only without this terminal's {variable}. An agent started here gets: {cause}",
        "只有不用当前终端的 {variable} 才能连上。从这里启动的智能体会遇到：{cause}";
    variable_is_terminals(variable, fix) =>
        "An agent started from the desktop lacks this terminal's {variable}. {fix}",
        "从桌面启动的智能体没有当前终端的 {variable}。{fix}";
    set_proxy() =>
        "To give every agent the proxy, run `justaskme config set proxy -` and type its address.",
        "要让所有智能体都使用代理，请运行 `justaskme config set proxy -` 并输入代理地址。";
    correct_or_unset(variable) =>
        "Correct {variable}, or unset it.",
        "请改正或删除 {variable}。";
    test_question() =>
        "This is a test. Tap the button to show that your answers get through.",
        "这是一条测试。请点一下按钮，确认你的回答能够送达。";
    it_works() => "It works", "收到了";

    slept() => "the machine slept", "电脑休眠过";
    silent() => "the connection stopped responding", "连接没有响应";
    no_socket_address() => "the response has no wss:// URL", "响应里没有 wss:// 地址";
    connecting_timed_out() => "connecting timed out", "连接超时";
    connection_closed() => "the connection closed", "连接已关闭";
    sending_timed_out() => "sending timed out", "发送超时";
    no_message_id() => "the response has no message", "响应里没有消息 ID";
    no_file() => "the response has no file", "响应里没有文件信息";
    no_token() => "the response has no token", "响应里没有令牌";
    connection_ended() => "the connection ended", "连接已断开";
    http_status(status) => "HTTP status {status}", "HTTP 状态码 {status}";

    sent() => "Sent", "已发送";
    moved_on() => "The card has been updated.", "卡片已更新。";
    no_longer_open() => "This question is no longer open.", "这个问题已经结束。";
    not_open_here() =>
        "This question is not open on the computer that got your tap.",
        "收到点击的电脑上没有这个问题。";
    not_for_you() => "Only the person who was asked can answer.", "只有被提问的人可以回答。";
    not_saved() =>
        "The computer could not save that. Try again, or answer there.",
        "电脑未能保存这个回答。请重试，或在电脑上回答。";
    which_question() => "Which question is that for?", "这是在回答哪个问题？";
    held_until_tap() => "It is sent only when you tap the question.", "点一下对应的问题，这条消息才会发出。";
    went_to_this_question() => "Your message went to this question", "你的消息已交给这个问题";
    already_sent() => "That message has been sent already.", "这条消息已经发出了。";
    continued_below() => "Continued below", "请看下面的卡片";
    command_is_no_answer() =>
        "A bot command is not an answer. Use the card's buttons, or type your answer.",
        "机器人命令不算回答。请点卡片上的按钮，或直接输入回答。";
    nothing_was_open() =>
        "That did not reach the agent: no open question was on screen when you sent it.",
        "这条消息没有交给智能体：发送时，聊天里没有待回答的问题。";
    edit_not_taken() =>
        "That edit did not reach the agent. If the question is still open, send a new message.",
        "这次修改没有交给智能体。如果问题还没结束，请重新发一条消息。";
    only_text_or_pictures() => "Only text and pictures can be an answer.", "只能用文字或图片回答。";
    still_arriving() =>
        "Your message is still being received. Try again in a moment.",
        "你的消息还在传送，请稍后再点。";
    not_taken(why) => "That did not reach the agent. {why}", "这条消息没有交给智能体。{why}";
    yes_takes_button() => "To say yes, tap Yes on the card.", "要确认，请点卡片上的“是”。";
    the_file() => "The file", "文件";
    cause_and_cure(cause, fix) => "The cause: {cause}. {fix}", "原因：{cause}。{fix}";

    not_shown(names, why) => "Not shown here: {names}. {why}", "这里无法显示：{names}。{why}";
    pictures_held[count]() =>
        "{count} picture goes with your pick.",
        "{count} pictures go with your pick.",
        "{count} 张图片会随所选项一起发送。";
    drop_the_pictures() => "No pictures", "不附图片";
    first_type(word) => "To say yes, first type: {word}", "如要确认，请先输入：{word}";
    expiry_format() => "Expires %b %-d, %H:%M %Z", "%-m月%-d日 %H:%M %Z 过期";
    waits_until_format() =>
        "The agent waits until %b %-d, %H:%M %Z. You can also answer later.",
        "智能体等到 %-m月%-d日 %H:%M %Z，之后仍可补答。";
    missed_but_open() =>
        "Missed: the agent has stopped waiting, but you can still answer.",
        "已错过：智能体已不再等待，但仍可补答。";
    answered_late(delivery) => "A late answer. {delivery}", "这是补答。{delivery}";
    corrected_since(delivery) =>
        "You have since sent a correction. {delivery}",
        "你随后发了更正。{delivery}";
    taken_as_correction(delivery) => "Taken as a correction. {delivery}", "已作为更正发出。{delivery}";
    how_to_correct() =>
        "To correct this, reply to this card or edit your message.",
        "如需更正，请回复这张卡片，或编辑你发的消息。";
    correct_by_reply() =>
        "To correct an answer, use Reply on its card.",
        "如需更正回答，请对那张卡片使用“回复”。";
    correction_is_short_text() =>
        "A correction must be a short text, with no picture.",
        "更正只能是一段简短的文字，不能带图片。";
    i_edited(text) => "I have edited my note or message. It now reads: {text}", "我修改了备注或消息，现在是：{text}";
    about_question(number, text) => "About question {number}. {text}", "关于第 {number} 题。{text}";
    shortened() =>
        "Shortened to fit. To read it all, run: justaskme inbox",
        "内容过长，已截断。查看全文请运行：justaskme inbox";
    what_next() => "What next?", "下一步做什么？";
    please_confirm() => "Please confirm", "请确认";
    a_question() => "A question for you", "有个问题要问你";
    suggestion_too_long() =>
        "The suggestion is too long to use here. To use it, run: justaskme inbox",
        "建议内容过长，无法在这里采用。如需采用，请运行：justaskme inbox";
    use_suggestion() => "Use the suggestion", "采用建议";
    note_or_reply() =>
        "A note to go with your pick, or a custom reply",
        "给所选项加备注，或写下自定义回答";
    note_only() => "A note to go with your pick", "给所选项加备注";
    confirm() => "Confirm", "确定";
    send_the_instruction() => "Send the instruction", "发送指令";
    send_custom_reply() => "Send as a custom reply", "作为自定义回答发送";
    back() => "Back", "上一题";
    cancel_the_rest() => "Cancel the rest", "取消其余";
    no_answer() => "(declined)", "（未作答）";
    part(number, count) => "Part {number} of {count}", "第 {number} 页，共 {count} 页";
    read_on() => "Read on", "继续阅读";
    read_whole_text() => "Read the whole text", "阅读全文";
    not_read_last_time() => "Not read last time:", "上次没有读到的部分：";
    read_on_or_skip() =>
        "To say yes, read on to the last part, or type y! to say it without reading the rest.",
        "要确认，请读到最后一页；如果其余的不看了，请输入 y！";
    previous_part() => "Previous part", "上一页";
    tick_then_yes() =>
        "For “always”, tick it and then tap Yes.",
        "要总是允许，请先勾选该项，再点“是”。";
    yes_comes_last() => "To say yes, read on to the last part.", "读到最后一页才能选“是”。";
    word_taken() => "You have typed the word. To say yes, tap Yes.", "已收到确认词。要确认，请点“是”。";
    type_the_answer() => "Type your answer in the chat.", "请直接在聊天里输入回答。";
    or_type_a_reply() => "Or type a reply of your own.", "也可以直接输入自己的回答。";
    or_say_what_instead() => "Or type what to do instead.", "也可以直接输入你希望怎么做。";
    type_the_next_step() => "To go on, type an instruction.", "要继续，请直接输入新指令。";
    or_type_an_instruction() => "Or type an instruction.", "也可以直接输入新指令。";
    type_the_note() =>
        "What you type now goes with your pick, as a note.",
        "现在输入的内容会作为备注，随所选项一起发送。";
    add_a_note() => "Add a note", "加备注";
    drop_the_note() => "No note", "不加备注";
    cut() => "… [cut]", "…［已截断］";
}
