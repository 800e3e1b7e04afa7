#!/usr/bin/env node
// The command of the npm package. It starts the program in this platform's package.
// Agents never come through here: `install` gives them a copy of the program itself.
"use strict";

const { spawn } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");

const isWindows = process.platform === "win32";

/** @type {NodeJS.Signals[]} */
const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", isWindows ? "SIGBREAK" : "SIGQUIT"];

/** @param {string} file */
function readJson(file) {
  return JSON.parse(fs.readFileSync(file, "utf8"));
}

/** As justaskme decides it: the setting, then the locale, then the system's own language. */
function isChinese() {
  const { JUSTASKME_HOME, JUSTASKME_LANG, LANGUAGE, LC_ALL, LC_MESSAGES, LANG } = process.env;
  let chosen = JUSTASKME_LANG;
  try {
    const folder = JUSTASKME_HOME || path.join(os.homedir(), ".justaskme");
    const settings = fs.readFileSync(path.join(folder, "config.toml"), "utf8");
    chosen ||= /^language *= *.([a-z]*)/m.exec(settings)?.[1];
  } catch {
    // No settings yet.
  }
  if (chosen === "en" || chosen === "zh") return chosen === "zh";
  const locale = LC_ALL || LC_MESSAGES || LANG;
  if (locale === "C" || locale === "POSIX") return false;
  return /^zh(?![a-z])/.test(LANGUAGE || locale || Intl.DateTimeFormat().resolvedOptions().locale);
}

/**
 * @param {[cause: string, fix: string]} english
 * @param {[cause: string, fix: string]} chinese
 */
function fail(english, chinese) {
  console.error(
    isChinese()
      ? `错误：${chinese[0]}\n  解决办法：${chinese[1]}`
      : `error: ${english[0]}\n  fix: ${english[1]}`,
  );
  process.exitCode = 1;
}

/**
 * A package of another version may be left from an earlier install, and does not count.
 * @param {string} name
 * @param {string} version
 */
function programIn(name, version) {
  try {
    const manifest = require.resolve(`${name}/package.json`);
    const program = path.join(path.dirname(manifest), isWindows ? "justaskme.exe" : "justaskme");
    // A full disk can leave an empty file, which would run as a script that succeeds.
    const isWhole = fs.statSync(program).size > 0;
    return isWhole && readJson(manifest).version === version ? program : undefined;
  } catch {
    return undefined;
  }
}

/**
 * @param {string} program
 * @param {(error: Error) => void} failedToStart
 */
function run(program, failedToStart) {
  /** @type {import("node:child_process").ChildProcess | undefined} */
  let child;
  // Outlive each signal, or the shell would take the terminal back before the program restores it.
  // The Windows console tells the program itself, and `kill` there would end it on the spot.
  for (const signal of STOP_SIGNALS) process.on(signal, () => isWindows || child?.kill(signal));
  try {
    child = spawn(program, process.argv.slice(2), { stdio: "inherit" });
  } catch (error) {
    return failedToStart(/** @type {Error} */ (error));
  }
  child.on("error", failedToStart);
  child.on("exit", (code, signal) => {
    // A killed program has no code, and that must not read as 0, which from `ask` is a yes.
    process.exitCode = code ?? 128 + (signal ? os.constants.signals[signal] : 0);
    // A shell stops its script only when the command itself died of the signal.
    if (signal && STOP_SIGNALS.includes(signal)) {
      process.removeAllListeners(signal);
      process.kill(process.pid, signal);
    }
  });
}

function main() {
  // Windows 11 on ARM runs programs for x64.
  const processor = isWindows && process.arch === "arm64" ? "x64" : process.arch;
  const platform = `${process.platform}-${processor}`;
  const name = `justaskme-${platform}`;
  const { version, optionalDependencies } = readJson(path.join(__dirname, "package.json"));
  if (!(name in optionalDependencies)) {
    return fail(
      [`justaskme has no ready-made program for ${platform}`, "Build it from its source, with Rust."],
      [`justaskme 没有适用于 ${platform} 的预编译程序`, "请用 Rust 从源码编译。"],
    );
  }
  const again = `\`npm install --global --include=optional justaskme@${version}\``;
  const program = programIn(name, version);
  if (!program) {
    return fail(
      [`the package ${name}@${version}, which holds the program, is missing`, `Run ${again}.`],
      [`缺少包含主程序的软件包 ${name}@${version}`, `请运行 ${again}。`],
    );
  }
  run(program, (error) =>
    fail(
      [`${program} did not start: ${error.message}`, `Uninstall the package, then run ${again}.`],
      [`${program} 无法启动：${error.message}`, `请先卸载这个软件包，再运行 ${again}。`],
    ),
  );
}

main();
