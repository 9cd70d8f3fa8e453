"""Figures against their targets."""

import sys
from dataclasses import dataclass, field
from pathlib import Path

BIN = Path("build/release/bin")
HUSHPAGE = BIN / "hushpage"


@dataclass
class Targets:
    missed: list[str] = field(default_factory=list)

    def at_least(self, name: str, value: float, target: float) -> None:
        self.note(f"{name}: {value:.2f} (at least {target:g})", value >= target)

    def at_most(self, name: str, value: float, target: float) -> None:
        self.note(f"{name}: {value:.2f} (at most {target:g})", value <= target)

    def note(self, claim: str, holds: bool) -> None:
        print(f"  {'met   ' if holds else 'MISSED'} {claim}", flush=True)
        if not holds:
            self.missed.append(claim)

    def exit(self) -> None:
        sys.exit(f"{len(self.missed)} targets were missed" if self.missed else 0)
