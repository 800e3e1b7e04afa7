"""`python -m justaskme`, for when the folder of pip's programs is not on PATH."""

import os
import signal
import subprocess
import sys
from importlib.metadata import files


def main() -> int:
    name = "justaskme.exe" if sys.platform == "win32" else "justaskme"
    listed = (str(file.locate()) for file in files("justaskme") or [] if file.name == name)
    program = next(filter(os.path.isfile, listed), None)
    if program is None:
        again = "pip install --force-reinstall justaskme"
        sys.exit(
            f"error: the program is missing. Run `{again}`.\n错误：缺少主程序，请运行上面的命令。"
        )
    command = [program, *sys.argv[1:]]
    if sys.platform != "win32":
        os.execv(program, command)
    # The console tells the program of Ctrl+C too, and it is the one to decide.
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main())
