"""Scans labelled texts, and hands the findings to the corpus's own scorer."""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

# The types that the default policy keeps count neither way.
IGNORED = "ORGANIZATION,TITLE,DATE_TIME,AGE,NRP,GPE,DOMAIN_NAME"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--detector", default="dslim/bert-base-NER")
    arguments = parser.parse_args()
    texts = arguments.corpus / "pii/presidio_synth.json"
    if not texts.exists():
        sys.exit(f"{texts} is missing. Pass CORPUS=FOLDER.")
    records = "".join(
        json.dumps({"text": t["full_text"]}) + "\n" for t in json.loads(texts.read_bytes())
    )
    scan = [
        "build/release/bin/hushpage",
        "scan",
        "-",
        "--field=text",
        "--detector",
        arguments.detector,
    ]
    lines = subprocess.run(
        scan, input=records, stdout=subprocess.PIPE, text=True, check=True
    ).stdout
    with tempfile.NamedTemporaryFile("w") as file:
        json.dump([json.loads(line)["findings"] for line in lines.splitlines()], file)
        file.flush()
        scorer = [sys.executable, arguments.corpus / "../tools/score_text.py", texts, file.name]
        limits = ["--ignore", IGNORED, "--min-covered=88", "--max-other=2"]
        sys.exit(subprocess.run([*scorer, *limits], check=False).returncode)


if __name__ == "__main__":
    main()
