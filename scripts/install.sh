#!/bin/sh
# Runs `justaskme install` from a release archive, or from a checkout after building it.
# Arguments and the exit code are that command's: scripts/install.sh --add-to-path
set -eu

here=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
root=$(dirname -- "$here")

# As justaskme decides it: the setting, then the locale, then the system's own language.
language() {
  settings=${JUSTASKME_HOME:-${HOME-}/.justaskme}/config.toml
  chosen=${JUSTASKME_LANG:-$(sed -n 's/^language *= *.\([a-z]*\).*/\1/p' "$settings" 2>/dev/null || :)}
  locale=${LC_ALL:-${LC_MESSAGES:-${LANG-}}}
  case $chosen:$locale in
    en:* | zh:*) echo "$chosen" ;;
    *:C | *:POSIX) echo en ;;
    *) echo "${LANGUAGE:-${locale:-$(defaults read -g AppleLanguages 2>/dev/null | sed -n '2s/[ "]//gp')}}" ;;
  esac
}

# The cause and the fix in English, then both in Chinese.
fail() {
  case $(language) in
    zh | zh[!a-z]*) printf '错误：%s\n%s\n' "$3" "$4" ;;
    *) printf 'error: %s\n%s\n' "$1" "$2" ;;
  esac >&2
  exit 1
}

program=$here/justaskme
[ -f "$program" ] || program=$root/justaskme
if [ -f "$program" ]; then
  # Some unpackers drop the mode.
  [ -x "$program" ] || chmod u+x "$program"
  xattr -p com.apple.quarantine "$program" >/dev/null 2>&1 || exec "$program" install "$@"
  code=0
  "$program" install "$@" || code=$?
  [ "$code" = 137 ] || exit "$code"
  release="xattr -d com.apple.quarantine '$(printf %s "$program" | sed "s/'/'\\\\''/g")'"
  fail "macOS killed justaskme, because it was downloaded and Apple has not checked it" \
    "If you trust this download, run the line below, then this script again.
  $release" \
    "justaskme 是从网上下载的且未经 Apple 公证，因此被 macOS 终止" \
    "如果你信任这个文件，请运行下面这条命令，再重新运行这个脚本。
  $release"
fi

[ -f "$root/Cargo.toml" ] ||
  fail "found neither the justaskme program nor its sources in $root" \
    "Unpack the whole archive, then run this script from there." \
    "在 $root 中既没有找到 justaskme 程序，也没有找到源码" \
    "请先完整解压发布包，再运行解压出来的这个脚本。"

# A terminal that was open while rustup installed does not have it on PATH yet.
PATH=$PATH:${CARGO_HOME:-${HOME-}/.cargo}/bin
command -v cargo >/dev/null ||
  fail "building justaskme needs Rust, and cargo was not found" \
    "Get Rust from https://rustup.rs and run this script again. A release archive needs no Rust." \
    "编译 justaskme 需要 Rust，但没有找到 cargo" \
    "请从 https://rustup.rs 安装 Rust，再重新运行这个脚本。使用发布包则不需要 Rust。"

manifest=$root/Cargo.toml
rust=$(sed -n 's/^rust-version = "\(.*\)".*/\1/p' "$manifest")
cargo build --profile from-source --locked --manifest-path "$manifest" ||
  fail "justaskme did not build, and nothing was changed" \
    "It needs Rust $rust or later (rustup update) and a C compiler (cc). Cargo's message above says more." \
    "justaskme 编译失败，没有做任何改动" \
    "需要 Rust $rust 或更高版本（rustup update）和 C 编译器（cc）。详情见上方 Cargo 的输出。"
# Only Cargo knows where the user's settings made it put the program.
exec cargo run --quiet --profile from-source --locked --manifest-path "$manifest" -- install "$@"
