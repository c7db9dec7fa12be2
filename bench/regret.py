"""Compares `adaptive` with other planners at equal CPU, on the problems kept for reporting.

    python3 bench/regret.py [--scale 0.1] [--families roads-escape,field-peak] > table.md

It plots regret against CPU a mission, and prints a Markdown table of paired differences. With
SONDE_DATA set, it adds the thesis's two problems, the 36-node map and Bolinas. It takes about five
minutes on two cores, and needs Debian's python3-h5py and python3-matplotlib.
"""

import argparse
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import matplotlib  # type: ignore[import]
import numpy as np
from families import FAMILIES, Reals, write_problem
from ladder import GREEDY, RIVALS, SUBJECT, Outcome, Record, Suite, measure
from matplotlib.figure import Figure  # type: ignore[import]

ROOT = Path(__file__).resolve().parent.parent
PROBLEMS_A_FAMILY = 3
CPU_SECONDS_A_FAMILY = 27
SOLVABLE = {"escape": True, "response": True, "large-map": False, "bolinas": False}

# Okabe and Ito's colours, which the colour-blind can tell apart, and a marker each besides.
STYLES = {
    SUBJECT: ("#0072B2", "o"),
    "qdas": ("#E69F00", "s"),
    "pomcp": ("#CC79A7", "^"),
    "greedy": ("#000000", "D"),
}


class Estimate(NamedTuple):
    mean: float
    se: float


def estimate(values: Reals) -> Estimate:
    return Estimate(values.mean(), values.std(ddof=1) / np.sqrt(values.size))


def excess_loss(of: Record, over: Record) -> Estimate:
    """On the trials that both played."""
    trials = min(of.loss.shape[1], over.loss.shape[1])
    return estimate(of.loss[:, :trials] - over.loss[:, :trials])


def ladder_of(outcome: Outcome, kind: str) -> list[Record]:
    records = (record for entrant, record in outcome.records.items() if entrant.kind == kind)
    return sorted(records, key=lambda record: record.cpu_ms)


def suites(names: Sequence[str], folder: Path) -> Iterator[Suite]:
    if data := os.environ.get("SONDE_DATA"):
        for entry in Path(data).resolve().iterdir():
            (folder / entry.name).symlink_to(entry)
    families = {family.name: family for family in FAMILIES}
    for name in names:
        if family := families.get(name):
            studies = [write_problem(family, "report", i, folder) for i in range(PROBLEMS_A_FAMILY)]
            yield Suite(name, studies, family.solvable)
        else:
            study = shutil.copy(ROOT / "bench" / "problems" / f"{name}.toml", folder)
            yield Suite(name, [Path(study)], SOLVABLE[name])


def draw_panel(axes: Any, outcome: Outcome) -> None:
    solvable, greedy = outcome.suite.solvable, outcome.records[GREEDY]
    for kind, (colour, marker) in reversed(STYLES.items()):  # The subject goes on top.
        records = ladder_of(outcome, kind)
        losses = [estimate(one.loss) if solvable else excess_loss(one, greedy) for one in records]
        cpu_ms = [record.cpu_ms for record in records]
        axes.errorbar(cpu_ms, *np.transpose(losses), color=colour, marker=marker, ms=4, label=kind)
    axes.set(title=outcome.suite.name, xscale="log")
    axes.set_ylabel("regret" if solvable else "score short of greedy's")
    if solvable:
        axes.set_yscale("symlog", linthresh=1e-3, linscale=0.5)  # Regret can be 0.
        axes.set_ylim(-1e-4, 1.5 * axes.get_ylim()[1])
    axes.spines[["top", "right"]].set_visible(False)
    axes.tick_params(which="minor", labelbottom=False)
    axes.grid(color="0.92")


def plot(outcomes: Sequence[Outcome], file: Path) -> None:
    columns = min(len(outcomes), 4)
    rows = -(-len(outcomes) // columns)
    with matplotlib.rc_context({"font.size": 9, "svg.fonttype": "none", "svg.hashsalt": "sonde"}):
        figure = Figure(figsize=(3 * columns, 2.3 * rows + 0.4), layout="constrained")
        for i, outcome in enumerate(outcomes):
            draw_panel(figure.add_subplot(rows, columns, i + 1), outcome)
        figure.axes[0].legend(frameon=False)
        figure.supxlabel("CPU a mission, ms. Lower is better; bars are standard errors.", size=9)
        figure.savefig(file, metadata={"Date": None})


def lead_over(rivals: Sequence[Record], subject: Record) -> str:
    rival = next((record for record in rivals if record.cpu_ms >= subject.cpu_ms), rivals[-1])
    lead = excess_loss(rival, subject)
    mark = "†" if rival.cpu_ms < subject.cpu_ms else ""
    return f"{lead.mean:+.4f} ± {lead.se:.4f} ({rival.cpu_ms:.1f}{mark})"


def table(outcomes: Sequence[Outcome]) -> Iterator[str]:
    headings = ["Family", "Missions", "CPU, ms", "Regret", *(f"Lead over `{r}`" for r in RIVALS)]
    yield f"| {' | '.join(headings)} |"
    yield "|---" * len(headings) + "|"
    for outcome in outcomes:
        ladder = ladder_of(outcome, SUBJECT)
        quick = max(sum(record.cpu_ms <= outcome.top_ms / 5 for record in ladder) - 1, 0)
        for subject in (ladder[rung] for rung in sorted({quick, len(ladder) - 1})):
            regret = estimate(subject.loss)
            cells = [
                outcome.suite.name,
                str(subject.loss.size),
                f"{subject.cpu_ms:.1f}",
                f"{regret.mean:.4f} ± {regret.se:.4f}" if outcome.suite.solvable else "",
                *(lead_over(ladder_of(outcome, rival), subject) for rival in RIVALS),
            ]
            yield f"| {' | '.join(cells)} |"
    yield (
        f"\nA lead is how much better `{SUBJECT}` does in the missions that both played, with its\n"
        "standard error: in regret if there is one (in moves for `until`), otherwise in score.\n"
        "The rival has its cheapest budget that takes as much CPU, shown in ms in brackets.\n"
        "† None of its budgets took as much, so this is the dearest."
    )


def main() -> None:
    known = [*(SOLVABLE if os.environ.get("SONDE_DATA") else []), *(f.name for f in FAMILIES)]
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--sonde", type=Path, default=ROOT / "build" / "sonde")
    parser.add_argument("--plot", type=Path, default=ROOT / "docs" / "regret.svg")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the numbers of trials")
    parser.add_argument("--families", default=",".join(known), help=f"of {', '.join(known)}")
    arguments = parser.parse_args()
    names = list(dict.fromkeys(arguments.families.split(",")))
    if unknown := [name for name in names if name not in known]:
        parser.error(f"unknown family '{unknown[0]}'; there are {', '.join(known)}")

    run = partial(measure, arguments.sonde.resolve(), arguments.scale * CPU_SECONDS_A_FAMILY)
    outcomes = []
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor() as pool:
        for outcome in pool.map(run, list(suites(names, Path(folder)))):
            print(f"Measured {outcome.suite.name}", file=sys.stderr)
            outcomes.append(outcome)
    print("\n".join(table(outcomes)))
    plot(outcomes, arguments.plot)


if __name__ == "__main__":
    main()
