"""The `hushpage` command is the native program."""

import os
import sys
from pathlib import Path


def main() -> None:
    os.execv(Path(__file__).parent / "bin/hushpage", ["hushpage", *sys.argv[1:]])


if __name__ == "__main__":
    main()
