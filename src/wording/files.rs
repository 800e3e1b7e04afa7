//! Why a file cannot be read, edited or written.

use std::{fmt, io};

use super::Text;

sentences! {
    #[cfg(unix)]
    named_pipe() => "it is a named pipe", "它是命名管道";
    free_space() => "Free some space on that disk, then try again.", "请清理该磁盘的空间后重试。";
    read_only_here() =>
        "It is read-only here. In an agent's sandbox that is on purpose: the user must run this in their own terminal. Otherwise make it writable, then try again.",
        "这个位置是只读的。如果是在智能体的沙箱里，这是有意的限制，需要用户在自己的终端里运行；否则请让它可写后重试。";
    give_access() =>
        "Give your account access to it and close any program that holds it, then try again.",
        "请为当前账户授予访问权限，并关闭占用它的程序，然后重试。";
    close_users() =>
        "Close any agent or inbox that is using it, then try again.",
        "请关闭正在使用它的智能体或收件箱，然后重试。";
    mount_folder() =>
        "If that file is mounted into a container, mount its folder instead. Then try again.",
        "如果该文件是单独挂载进容器的，请改为挂载它所在的目录，然后重试。";
    check_path() => "Check that path, then try again.", "请检查该路径后重试。";
    cannot_clear(path, cause) => "cannot clear {path}: {cause}", "无法清空 {path}：{cause}";
    cannot_create(path, cause) => "cannot create {path}: {cause}", "无法创建 {path}：{cause}";
    cannot_find(path, cause) => "cannot find {path}: {cause}", "无法找到 {path}：{cause}";
    cannot_lock(path, cause) => "cannot lock {path}: {cause}", "无法锁定 {path}：{cause}";
    cannot_put_back(path, cause) => "cannot put back {path}: {cause}", "无法还原 {path}：{cause}";
    cannot_read(path, cause) => "cannot read {path}: {cause}", "无法读取 {path}：{cause}";
    cannot_remove(path, cause) => "cannot remove {path}: {cause}", "无法删除 {path}：{cause}";
    cannot_write(path, cause) => "cannot write {path}: {cause}", "无法写入 {path}：{cause}";
    cannot_write_in(path, cause) =>
        "cannot write in {path}: {cause}",
        "无法在 {path} 中写入文件：{cause}";
    #[cfg(unix)]
    owner_not_kept() => "its owner and group could not be kept", "无法保留它的所有者和用户组";
    attributes_not_kept(cause) =>
        "its extended attributes or its ACL could not be kept: {cause}",
        "无法保留它的扩展属性或访问控制列表：{cause}";
    neither_file_nor_folder() => "it is neither a file nor a folder", "它既不是文件也不是目录";
    name_taken() =>
        "a file that justaskme did not write has that name",
        "该名称已被其他程序的文件占用";
    dangling_link(path, target) =>
        "{path} is a link to {target}, which does not exist",
        "{path} 是指向 {target} 的链接，但目标不存在";
    mend_link() =>
        "Create its target or delete the link, then try again.",
        "请创建目标或删除该链接，然后重试。";
    read_only(path) => "{path} is read-only", "{path} 是只读的";
    make_writable() => "Make it writable, then try again.", "请将它设为可写后重试。";
    #[cfg(windows)]
    not_text() => "it is not a text value", "它不是文本类型的值";
    still_locked(path) => "another process still holds {path}", "{path} 仍被另一个进程占用";
    wait_for_other() =>
        "Let the other justaskme finish, or end it if it is stuck or suspended. Then try again.",
        "请等待另一个 justaskme 运行结束；如果它已卡住或被挂起，请结束该进程，然后重试。";
    correct_line() => "Correct that line, then try again.", "请改正该行后重试。";
    too_deep() => "values are nested too deeply", "值的嵌套层级过深";
    flatten() =>
        "Flatten or remove that value, then try again.",
        "请减少该值的嵌套层级或将其删除，然后重试。";
    save_as_utf8() =>
        "Save it as UTF-8 in your editor, then try again.",
        "请在编辑器中将它另存为 UTF-8 编码，然后重试。";
    too_large(limit) =>
        "the file is larger than the limit of {limit} MiB",
        "文件大小超过了 {limit} MiB 的上限";
    shrink() =>
        "Remove what you no longer need from it, then try again.",
        "请删掉其中不再需要的内容后重试。";
    wrong_encoding(encoding) =>
        "the file is {encoding}, not UTF-8",
        "文件编码是 {encoding}，不是 UTF-8";
    not_utf8() =>
        "the file is not UTF-8 (it may be GBK or another local code page)",
        "文件编码不是 UTF-8（可能是 GBK 或其他本地编码）";
    block_unreadable() => "the block could not be read again after the edit", "写入后的规则块无法正确读回";
    remove_block() => "Remove the block by hand, then try again.", "请手动删除该规则块后重试。";
    no_start_marker() => "no start marker", "缺少开始标记";
    start_markers[count](lines) =>
        "start marker on line {lines}",
        "start markers on lines {lines}",
        "开始标记在第 {lines} 行";
    no_end_marker() => "no end marker", "缺少结束标记";
    end_markers[count](lines) =>
        "end marker on line {lines}",
        "end markers on lines {lines}",
        "结束标记在第 {lines} 行";
    broken_markers(start, end) =>
        "the markers of the justaskme block are broken: {start}, {end}",
        "justaskme 规则块的标记有误：{start}，{end}";
    mend_markers(start, end) =>
        "Leave one line {start} with one line {end} below it, or delete the block.",
        "请只保留一行 {start} 及其下方的一行 {end}，或删除整个规则块。";
    duplicate_key(name, line) =>
        "{name} is written twice, here and on line {line}",
        "{name} 重复出现，另一处在第 {line} 行";
    keep_one() => "Keep one, then try again.", "请只保留一处，然后重试。";
    an_array() => "an array", "数组";
    a_table() => "a table", "表";
    an_object() => "an object", "对象";
    file_must_hold(expected) => "the file must hold {expected}", "文件的顶层必须是{expected}";
    must_be(name, expected) => "{name} must be {expected}", "{name} 必须是{expected}";
    correct_value() => "Correct or remove that value, then try again.", "请改正或删除该值后重试。";
    unsafe_edit(name) =>
        "cannot change {name} and leave the rest as it is",
        "无法在不影响其他内容的前提下修改 {name}";
    simplify_entry() =>
        "Remove that entry by hand, or write the table or object around it in a simpler form, \
         then try again.",
        "请手动删除该条目，或把它的上级改成更简单的写法，然后重试。";
    bad_json(cause) => "not valid JSON: {cause}", "JSON 语法错误：{cause}";
    bad_toml(cause) => "not valid TOML: {cause}", "TOML 语法错误：{cause}";
    no_home() => "cannot find your home folder", "找不到你的主目录";
    set_home(variable) => "Set {variable} to it.", "请把环境变量 {variable} 设为主目录的路径。";
    not_a_file(path) => "{path} is not a file", "{path} 不是文件";
    move_aside() => "Move it out of the way, then try again.", "请把它移走后重试。";
    damaged(path, cause) => "{path} is damaged: {cause}", "{path} 已损坏：{cause}";
    newer_format(path, format, version) =>
        "{path} has format {format}, from a justaskme newer than this {version}",
        "{path} 的格式版本为 {format}，由更新版本的 justaskme 写入，而当前版本是 {version}";
    run_newer() =>
        "Run the newer justaskme instead. If that file is another program's, set JUSTASKME_HOME \
         to another folder.",
        "请改用较新的 justaskme。如果那是其他程序的文件，请把 JUSTASKME_HOME 设为另一个目录。";
    waiting_for_lock(path, seconds) =>
        "Another process holds {path}. Waiting up to {seconds} seconds for it.",
        "{path} 正被另一个进程占用，最多等待 {seconds} 秒。";
    move_away() =>
        "Move it away, or set JUSTASKME_HOME to another folder.",
        "请把它移走，或将 JUSTASKME_HOME 设为其他目录。";
}

/// A sentence of ours inside an [`io::Error`].
#[derive(Debug)]
pub struct Cause(pub Text);

impl fmt::Display for Cause {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.0.english())
    }
}

impl std::error::Error for Cause {}

/// Why an operation failed. The system's words are mostly English, so the usual ones are translated.
pub fn cause(error: &io::Error) -> Text {
    use io::ErrorKind::*;
    if let Some(Cause(ours)) = error.get_ref().and_then(|inner| inner.downcast_ref()) {
        return ours.clone();
    }
    let chinese = match error.kind() {
        NotFound => "文件或目录不存在",
        PermissionDenied => "没有权限",
        AlreadyExists => "同名文件已存在",
        NotADirectory => "路径中有一级不是目录",
        IsADirectory => "它是目录",
        DirectoryNotEmpty => "目录不为空",
        ReadOnlyFilesystem => "文件系统是只读的",
        StorageFull => "磁盘空间不足",
        QuotaExceeded => "超出磁盘配额",
        FileTooLarge => "文件过大",
        _ => return Text::verbatim(error),
    };
    let code = error
        .raw_os_error()
        .map(|code| format!("（系统错误 {code}）"));
    Text::new(
        error.to_string(),
        chinese.to_owned() + &code.unwrap_or_default(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::wording::{Language, Part};

    #[test]
    fn a_cause_keeps_its_english_and_is_translated_where_it_is_known() {
        for (error, chinese) in [
            (
                io::Error::other(Cause(name_taken())),
                "该名称已被其他程序的文件占用",
            ),
            (io::ErrorKind::StorageFull.into(), "磁盘空间不足"),
            (
                io::Error::from_raw_os_error(2),
                "文件或目录不存在（系统错误 2）",
            ),
            (io::Error::other("odd"), "odd"),
        ] {
            assert_eq!(cause(&error).english(), error.to_string());
            assert_eq!(cause(&error).to(Language::Chinese), chinese);
        }
    }
}
