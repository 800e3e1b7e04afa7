@echo off
rem Installs justaskme from an unpacked release archive, or builds it from a checkout.
rem Arguments go to `justaskme install`, as in `scripts\Install.cmd --migrate`.
rem It has no blocks in parentheses, which a path or an argument with one would end.
rem Its Chinese lines, all at the end, are in GBK: open and save this file in that encoding.
setlocal EnableExtensions DisableDelayedExpansion
set "jam_script=%~f0"
rem No quotes around this one, so that those of the arguments still pair up.
set jam_migrate=--migrate %*

set "jam_program=%~dp0justaskme.exe"
if not exist "%jam_program%" set "jam_program=%~dp0..\justaskme.exe"
if not exist "%jam_program%" goto build
"%jam_program%" install %*
set "jam_code=%errorlevel%"
goto finish

:build
set "jam_code=1"
set "jam_manifest=%~dp0..\Cargo.toml"
if not exist "%jam_manifest%" goto incomplete
rem A window that was open before Rust was installed does not have it on PATH.
if not defined CARGO_HOME set "CARGO_HOME=%USERPROFILE%\.cargo"
set "PATH=%PATH%;%CARGO_HOME%\bin"
call cargo --version >nul 2>&1
if not "%errorlevel%"=="0" goto no_rust
call cargo run --profile from-source --locked --manifest-path "%%jam_manifest%%" -- install %*
set "jam_code=%errorlevel%"
if not "%jam_code%"=="101" goto finish
call :say not_built
set "jam_code=1"
goto finish

:incomplete
call :say incomplete
goto finish

:no_rust
call :say no_rust
goto finish

:finish
if "%jam_code%"=="3" call :say migrate
rem Keep the window open after a double click, and never hold up a terminal or an agent.
rem Only Explorer leaves a space before the last quote: cmd /c ""Install.cmd" "
setlocal EnableDelayedExpansion
set "jam_line=!cmdcmdline!"
set jam_explorer=" "
if "!jam_line:~-3!"=="!jam_explorer!" pause
exit /b %jam_code%

:say
rem cmd reads this file in the console's code page, and changing that would clear the window.
rem So Chinese needs code page 936, which also stands for the system's language.
"%SystemRoot%\System32\chcp.com" <nul 2>nul | "%SystemRoot%\System32\find.exe" "936" >nul 2>&1
if not "%errorlevel%"=="0" goto en_%1
rem From here each line beats those before it, as in justaskme itself.
set "jam_language=zh"
if defined LANG set "jam_language=%LANG%"
if defined LC_MESSAGES set "jam_language=%LC_MESSAGES%"
if defined LC_ALL set "jam_language=%LC_ALL%"
if defined LANGUAGE set "jam_language=%LANGUAGE%"
set "jam_settings=%USERPROFILE%\.justaskme\config.toml"
if defined JUSTASKME_HOME set "jam_settings=%JUSTASKME_HOME%\config.toml"
set "jam_chosen="
if exist "%jam_settings%" for /f "usebackq tokens=1,3" %%a in ("%jam_settings%") do if "%%a"=="language" set "jam_chosen=%%~b"
if defined JUSTASKME_LANG set "jam_chosen=%JUSTASKME_LANG%"
if /i "%jam_chosen%"=="en" goto en_%1
if /i "%jam_chosen%"=="zh" goto zh_%1
if /i "%jam_language:~0,2%"=="zh" goto zh_%1
goto en_%1

:en_not_built
>&2 echo error: justaskme could not be built
>&2 echo   fix: Run `rustup update`. If link.exe or cl.exe is missing, install Visual Studio's
>&2 echo        Build Tools with "Desktop development with C++". Then run this again.
exit /b

:en_incomplete
>&2 echo error: neither justaskme.exe nor its source is next to this script
>&2 echo   fix: Unpack the whole archive, then run scripts\Install.cmd in the unpacked folder.
exit /b

:en_no_rust
>&2 echo error: building justaskme needs Rust, and cargo was not found
>&2 echo   fix: Install Rust from https://rustup.rs, then run this again.
exit /b

:en_migrate
echo To migrate, run this in cmd: "%jam_script%" %jam_migrate%
exit /b

:zh_not_built
>&2 echo 错误：justaskme 编译失败
>&2 echo 解决：请运行 `rustup update`。如果缺少 link.exe 或 cl.exe，请安装 Visual Studio
>&2 echo       生成工具，并勾选“使用 C++ 的桌面开发”。然后重新运行这个脚本。
exit /b

:zh_incomplete
>&2 echo 错误：这个脚本旁边既没有 justaskme.exe，也没有源码
>&2 echo 解决：请先完整解压发布包，再运行解压目录中的 scripts\Install.cmd。
exit /b

:zh_no_rust
>&2 echo 错误：编译 justaskme 需要 Rust，但没有找到 cargo
>&2 echo 解决：请从 https://rustup.rs 安装 Rust，再重新运行这个脚本。
exit /b

:zh_migrate
echo 要迁移，请在 cmd 中运行："%jam_script%" %jam_migrate%
exit /b
