"""Lists what a build compiles of our own code, the joined folders included, the largest first."""

import json
import sys
from pathlib import Path

commands = json.loads((Path(sys.argv[1]) / "compile_commands.json").read_text())
files = {Path(command["file"]) for command in commands}
joined = sorted(file for file in files if file.parent.name == "Unity")
joined.sort(key=lambda file: -len(file.read_text()))
single = sorted(file for file in files if not file.is_relative_to(Path(sys.argv[1]).resolve()))
print(*joined, *single, sep="\n")
