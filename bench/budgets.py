"""Prints the regret of `adaptive` at some fixed budgets, on every problem that `exact` can solve.

    python3 bench/budgets.py > table.md

With SONDE_DATA set, it adds the thesis's two problems. It takes about two minutes.
"""

import os
import tempfile
from pathlib import Path

from families import FAMILIES
from ladder import EXACT, SUBJECT, Entrant, Suite, play
from regret import ROOT, SOLVABLE, estimate, suites

# Rollouts, and the missions that a family gets at them.
TIERS = (((200, 1500), 600), ((40_000,), 30))


def row(suite: Suite) -> str:
    cells = [suite.name]
    for budgets, missions in TIERS:
        entrants = [EXACT, *(Entrant(SUBJECT, rollouts) for rollouts in budgets)]
        trials = missions // len(suite.studies)
        for record in play(ROOT / "build" / "sonde", suite.studies, entrants, trials).values():
            regret = estimate(record.loss)
            cells.append(f"{regret.mean:.4f} ± {regret.se:.4f} at {record.cpu_ms:.1f} ms")
    return f"| {' | '.join(cells)} |"


def main() -> None:
    names = [*(SOLVABLE if os.environ.get("SONDE_DATA") else []), *(f.name for f in FAMILIES)]
    headings = [f"{rollouts:,} rollouts" for budgets, _ in TIERS for rollouts in budgets]
    print(f"| Problem | {' | '.join(headings)} |\n{'|---' * (1 + len(headings))}|")
    with tempfile.TemporaryDirectory() as folder:
        for suite in suites(names, Path(folder)):
            if suite.solvable:
                print(row(suite), flush=True)


if __name__ == "__main__":
    main()
