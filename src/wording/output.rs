//! The labels before an error, a warning, a note and a fix.

sentences! {
    error_label() => "error:", "错误：";
    warning_label() => "warning:", "警告：";
    note_label() => "note:", "提示：";
    fix_label() => "fix:", "解决办法：";
    after_label(label, words) => "{label} {words}", "{label}{words}";
    without_json() => "Run it without --json.", "请去掉 --json 后重新运行。";
}
