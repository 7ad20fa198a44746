"""Plants known mistakes in copies of the examples, and times `stopsign search` on each."""

import argparse
import shlex
import shutil
import statistics
import subprocess
import sys
import time
import tomllib
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
INTERPRETERS = {".py": sys.executable, ".js": "node"}
HALVES = ["tuning", "held-back"]


@dataclass
class Mistake:
    name: str
    about: str
    example: str
    edits: list[dict[str, str]]

    def plant(self, directory: Path) -> Path:
        """Write the faulty copy, with the helper beside it."""
        example = HERE.parent / self.example
        text = example.read_text()
        for edit in self.edits:
            if text.count(edit["old"]) != 1:
                sys.exit(f"{self.name}: {self.example} must hold this exactly once:\n{edit['old']}")
            text = text.replace(edit["old"], edit["new"])
        directory.mkdir(parents=True, exist_ok=True)
        for helper in example.parent.glob("stopsign[-_]node.*"):
            shutil.copy(helper, directory)
        copy = directory / (self.name + example.suffix)
        copy.write_text(text)
        return copy


@dataclass
class Finding:
    seconds: float
    statements: int


def read(half: str) -> list[Mistake]:
    tables = tomllib.loads((HERE / f"{half}.toml").read_text())
    return [Mistake(name, **table) for name, table in tables.items()]


def search(stopsign: str, copy: Path, options: list[str]) -> Finding | None:
    scenario = copy.with_suffix(".scenario")
    scenario.unlink(missing_ok=True)
    node = shlex.join([INTERPRETERS[copy.suffix], str(copy)])
    began = time.monotonic()
    command = [stopsign, "search", "--node", node, "--out", str(scenario), *options]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    seconds = time.monotonic() - began
    copy.with_suffix(".log").write_text(result.stdout + result.stderr)
    if result.returncode not in (0, 1):
        sys.exit(f"{shlex.join(command)} failed:\n{result.stderr}")
    if not scenario.exists():
        return None
    lines = [line.strip() for line in scenario.read_text().splitlines()]
    return Finding(seconds, sum(1 for line in lines if line and not line.startswith("#")))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to `stopsign search`.")
    parser.add_argument("half", choices=[*HALVES, "all"])
    parser.add_argument("--only", default="", metavar="TEXT", help="only mistakes with this in their name")
    parser.add_argument("--stopsign", default="stopsign", metavar="PATH", help="the command to run")
    parser.add_argument("--time", default="60s", help="how long to search for each")
    parser.add_argument("--into", type=Path, default=HERE.parents[1] / "target/mistakes", metavar="DIRECTORY")
    parser.add_argument("--plant-only", action="store_true", help="write the copies, and do not search")
    arguments, options = parser.parse_known_args()

    halves = HALVES if arguments.half == "all" else [arguments.half]
    mistakes = [mistake for half in halves for mistake in read(half) if arguments.only in mistake.name]
    if not mistakes:
        parser.error(f"no mistake has {arguments.only!r} in its name")
    copies = [mistake.plant(arguments.into) for mistake in mistakes]
    if arguments.plant_only:
        print(*copies, sep="\n")
        return 0

    findings = []
    print(f"{'mistake':38}{'seconds':>9}{'statements':>12}")
    for copy in copies:
        if finding := search(arguments.stopsign, copy, ["--time", arguments.time, *options]):
            findings.append(finding)
            print(f"{copy.stem:38}{finding.seconds:9.1f}{finding.statements:12}", flush=True)
        else:
            print(f"{copy.stem:38}{'not found':>9}", flush=True)
    if findings:
        seconds = statistics.median(finding.seconds for finding in findings)
        statements = statistics.median(finding.statements for finding in findings)
        print(f"{'median of those found':38}{seconds:9.1f}{statements:12g}")
    print(f"Found {len(findings)} of {len(copies)}. Seconds include shrinking. See {arguments.into}.")
    return int(len(findings) < len(copies))


if __name__ == "__main__":
    sys.exit(main())
