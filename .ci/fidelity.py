"""Scores the product against the client's screenshots, and fails if a case stops passing.

    python .ci/fidelity.py SCORERS/score.py

known_failures.toml lists the cases that may fail; docs/reference/fidelity.md says why each does.
"""

import subprocess
import sys
import tomllib
from pathlib import Path


def main(score: str) -> int:
    runs = tomllib.loads(Path(__file__).with_name("known_failures.toml").read_text())
    regressions = []
    for arguments, known in runs.items():
        command = [sys.executable, score, *arguments.split(), "--need", "0"]
        report = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
        print(f"score.py {arguments}\n{report}", flush=True)
        failed = {line.partition(":")[0] for line in report.splitlines()[:-1]}
        regressions += [f"{case} ({arguments})" for case in sorted(failed - set(known))]
        for case in sorted(set(known) - failed):
            print(f"{case} passes now: take it out of known_failures.toml")
    for regression in regressions:
        print(f"no longer passes: {regression}")
    return bool(regressions)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
