"""Runs planners on a family of problems, each at a ladder of `rollouts`."""

import resource
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import h5py  # type: ignore[import]
import numpy as np
from families import Reals

RUNGS = (1, 3, 10, 30, 100, 300, 1000, 3000, 10_000, 30_000, 100_000)
SUBJECT = "adaptive"
RIVALS = ("qdas", "pomcp", "greedy")


class Entrant(NamedTuple):
    kind: str
    rollouts: int | None = None

    @property
    def name(self) -> str:
        return f"{self.kind}-{self.rollouts}"

    @property
    def toml(self) -> str:
        budget = f"rollouts = {self.rollouts}\n" if self.rollouts else ""
        return f'\n[[planner]]\nkind = "{self.kind}"\nname = "{self.name}"\n{budget}'


GREEDY = Entrant("greedy")
EXACT = Entrant("exact")


class Record(NamedTuple):
    """A row for each problem and a column for each trial. All entrants meet the same worlds."""

    loss: Reals  # Regret where there is one, and otherwise the score negated.
    cpu_ms: float  # For a mission.


class Suite(NamedTuple):
    name: str
    studies: list[Path]  # With no planners.
    solvable: bool


class Outcome(NamedTuple):
    suite: Suite
    top_ms: float  # The most that the subject was meant to spend on a mission.
    records: dict[Entrant, Record]


def play(
    sonde: Path, studies: Sequence[Path], entrants: Sequence[Entrant], trials: int
) -> dict[Entrant, Record]:
    losses, cpu_ms = [], []
    for study in studies:
        full, results = study.with_suffix(".run.toml"), study.with_suffix(".h5")
        full.write_text(study.read_text() + "".join(entrant.toml for entrant in entrants))
        flags = [f"--out={results}", "--overwrite", f"--trials={trials}", "--threads=1"]
        run = subprocess.run([str(sonde), "run", str(full), *flags], capture_output=True, text=True)
        if run.returncode != 0:
            raise RuntimeError(run.stderr)
        with h5py.File(results) as file:
            if len(file["errors/cause"]) > 0:
                raise RuntimeError(f"{study.stem}: {file['errors/cause'].asstr()[0]}")
            rows = file["trials"]
            loss = rows["regret"][:] if EXACT in entrants else -rows["score"][:]
            losses.append(loss.reshape(trials, len(entrants)))
            cpu_ms.append(1000 * rows["cpu_seconds"][:].reshape(trials, len(entrants)))
    return {
        entrant: Record(np.array(losses)[..., i], np.array(cpu_ms)[..., i].mean())
        for i, entrant in enumerate(entrants)
        if entrant != EXACT
    }


def overhead_ms(sonde: Path, study: Path) -> float:
    """The CPU that simulating and scoring add to a mission."""

    def cpu_ms(trials: int) -> float:
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        play(sonde, [study], [Entrant("random")], trials)
        return 1000 * (sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)

    return max((cpu_ms(21) - cpu_ms(1)) / 20, 0.1)


def climb(sonde: Path, study: Path, top_ms: float) -> dict[Entrant, float]:
    """Rough CPU a mission at each useful rung: the subject's up to `top_ms`, rivals' past it."""
    ladders: dict[str, dict[Entrant, float]] = {
        kind: {} for kind in (SUBJECT, *RIVALS) if kind != GREEDY.kind
    }
    climbing = list(ladders)
    for rollouts in RUNGS:
        entrants = [Entrant(kind, rollouts) for kind in climbing]
        if not entrants:
            break
        for entrant, (_, cpu_ms) in play(sonde, [study], entrants, 3).items():
            if cpu_ms > top_ms:
                climbing.remove(entrant.kind)
            if cpu_ms <= top_ms or entrant.kind != SUBJECT or not ladders[SUBJECT]:
                ladders[entrant.kind][entrant] = cpu_ms

    costs = {}
    for ladder in ladders.values():
        above_ms = np.inf
        for entrant, cpu_ms in reversed(ladder.items()):
            if cpu_ms < 0.6 * above_ms:  # Otherwise the rung above costs hardly more.
                costs[entrant] = above_ms = cpu_ms
    return costs


def measure(sonde: Path, cpu_seconds: float, suite: Suite) -> Outcome:
    """Short pilot runs set the rungs, and the numbers of trials that take about `cpu_seconds`."""
    pilot = suite.studies[0]
    greedy_ms = play(sonde, [pilot], [GREEDY], 3)[GREEDY].cpu_ms
    top_ms = max(20, 8 * greedy_ms)
    costs = {GREEDY: greedy_ms} | climb(sonde, pilot, top_ms)
    extra_ms = overhead_ms(sonde, pilot)

    # Half of the time goes to the cheap rungs, which so get more trials.
    cheap = [entrant for entrant in costs if costs[entrant] < top_ms / 2]
    dear = [entrant for entrant in costs if entrant not in cheap]
    records: dict[Entrant, Record] = {}
    for tier in filter(None, (cheap, dear)):
        trial_ms = len(suite.studies) * sum(costs[entrant] + extra_ms for entrant in tier)
        trials = max(2, round(1000 * cpu_seconds / 2 / trial_ms))
        records |= play(sonde, suite.studies, [EXACT, *tier] if suite.solvable else tier, trials)
    return Outcome(suite, top_ms, records)
