//! Pictures in a question, and those attached to a reply.

sentences! {
    is_remote(name) => "{name} is not a file on this computer.", "{name} 不是本机上的文件。";
    is_no_file(name) => "{name} is not a regular file.", "{name} 不是普通文件。";
    is_unreadable(name, cause) => "{name} cannot be read: {cause}.", "无法读取 {name}：{cause}。";
    is_too_large(name, most) => "{name} is larger than {most} MiB.", "{name} 超过了 {most} MiB。";
    is_no_picture(name) =>
        "{name} is not a PNG, JPEG, GIF or WebP picture.",
        "{name} 不是 PNG、JPEG、GIF 或 WebP 图片。";
    is_damaged(name) => "{name} is cut short or damaged.", "{name} 不完整或已损坏。";
    is_one_too_many(name, most) =>
        "{name} and any after it are beyond the limit of {most} pictures.",
        "{name} 及之后的图片超出了 {most} 张的上限。";
    named(path) => "Picture: {path}", "图片：{path}";
    are_on_the_page[count]() =>
        "To see the picture, open the address above.",
        "To see the {count} pictures, open the address above.",
        "有 {count} 张图片，打开上面的网址即可查看。";
    are_in_the_web_inbox[count]() =>
        "To see the picture, run `justaskme inbox --web`.",
        "To see the {count} pictures, run `justaskme inbox --web`.",
        "有 {count} 张图片，运行 `justaskme inbox --web` 即可查看。";
    left_out(why) => "A picture is not shown: {why}", "有一张图片无法显示：{why}";
    not_all_shown() =>
        "These were listed as images, and not all can be shown:",
        "以下内容被列为图片，但并非都能显示：";
    too_many(most) => "Attach at most {most} pictures.", "最多附上 {most} 张图片。";
    takes_none() => "This question cannot take a picture.", "这个问题不能附图片。";
    attached[count]() => "({count} picture)", "({count} pictures)", "（{count} 张图片）";
    attach_fewer() =>
        "Nothing was sent. Run it again with fewer pictures, or without --attach.",
        "回答尚未发送。请减少图片，或去掉 --attach 后重新运行。";
    number_the_file(count) =>
        "Write --attach N=FILE, with N from 1 to {count}.",
        "请写成 --attach N=FILE，N 取 1 到 {count}。";
    attachment(path) => "Attached: {path}", "附图：{path}";
    attach_another() =>
        "Nothing was sent. Run it again with another file, or without --attach.",
        "回答尚未发送。请换一个文件，或去掉 --attach 后重新运行。";
}
