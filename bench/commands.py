"""Times every command, with its equivalents in C++ and Python, and prints a Markdown table.

    cmake --build build --target sonde sonde_call sonde_python
    /usr/bin/python3 bench/commands.py [WORD...]

Each job runs at a usual size, and then with ten times the sites, the worlds, the readings, the
moves and the trials in turn. With words, it runs only the rows that have them all, as in
`commands.py plan learned`. Each measurement goes to stderr as it is made.
"""

import argparse
import contextlib
import os
import resource
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from workloads import Map, Size, Survey, write_measurements, write_study

BUILD = Path(__file__).resolve().parent.parent / "build"
SONDE = str(BUILD / "sonde")
ENVIRONMENT = {**os.environ, "PYTHONPATH": str(BUILD / "python"), "OPENBLAS_NUM_THREADS": "1"}
WAYS = ("program", "C++", "Python")
PEER = "scikit-learn"

Ways = dict[str, list[str]]  # The process that does a job, for each of WAYS and perhaps PEER.


class Job(NamedTuple):
    name: str
    size: Size
    prepare: Callable[[Size], Ways]  # Writes the inputs.
    peer: str = ""  # PEER, or a link.
    limit: str = ""

    def words(self) -> list[str]:
        return [word.strip("`,-") for word in self.name.split()]


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    stopped: bool = False  # By the timeout.

    def __str__(self) -> str:
        return f"{'over ' * self.stopped}{self.seconds:.3f} s, {self.megabytes:.0f} MB"


def python(call: str, setup: str = "") -> list[str]:
    timed = f"start = time.process_time()\n{call}\nprint(time.process_time() - start)"
    return [sys.executable, "-c", f"import time, numpy as np, sonde\n{setup}\n{timed}"]


def ways(words: str, library: str = "", call: str = "", setup: str = "") -> Ways:
    found = {"program": [SONDE, *words.split()]}
    if library:
        found["C++"] = [str(BUILD / "sonde_call"), *library.split()]
    if call:
        found["Python"] = python(call, setup)
    return found


def sonde(words: str) -> None:
    subprocess.run([SONDE, *words.split()], check=True, capture_output=True)


RUN = "run study.toml --threads 1 --overwrite"
RESULTS = "sonde.Results('study.h5')"
COMPARISON = Survey("table", "count(ore)", ("random", "lawnmower"))


def run(survey: Survey, size: Size) -> Ways:
    write_study(survey, size)
    return ways(RUN, "run", "str(sonde.run('study.toml', threads=1, overwrite=True))")


def read_results(found: Ways, size: Size) -> Ways:
    write_study(COMPARISON, size._replace(sites=size.sites or 50, worlds=64))
    sonde(RUN)
    return found


def merge(size: Size) -> Ways:
    write_study(COMPARISON, size._replace(sites=50, worlds=64))
    for shard in range(1, 5):
        sonde(f"{RUN} --shard {shard}/4")
    shards = " ".join(sorted(path.name for path in Path().glob("*.h5")))
    return ways(f"merge {shards} --out merged.h5 --overwrite", f"merge {shards}")


def score(survey: Survey, size: Size) -> Ways:
    write_study(survey, size)
    route = [f"s{site}" for site in Map(size.sites).walk(size.moves)]
    words = f"score study.toml --route {','.join(route)}"
    return ways(words, f"score {' '.join(route)}", f"sonde.score('study.toml', {route})")


def plan(survey: Survey, size: Size) -> Ways:
    write_study(survey._replace(logged=True), size)
    call = "sonde.Mission('study.toml', log='log.csv').advise()"
    return ways("plan study.toml --log log.csv", "plan", call)


def batch(survey: Survey, size: Size) -> Ways:
    write_study(survey._replace(logged=True), size)
    return ways(f"plan study.toml --log log.csv --batch {size.moves}", f"batch {size.moves}")


def calibrate(size: Size) -> Ways:
    survey = Survey("table", "count(ore and visited)", ("greedy",), "0.04", risk=0.1)
    write_study(survey, size._replace(worlds=64))
    limits = f"--search-trials {size.trials} --trials {10 * size.trials}"
    return ways(f"calibrate study.toml --threads 1 {limits}")


READ_TABLE = """
import pandas
Y = pandas.read_csv("table.csv")
X = pandas.concat([Y.pop("x"), Y.pop("y")], axis=1)
"""
GAUSSIAN_PROCESS = """
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, WhiteKernel
peer = GaussianProcessRegressor(1 * RBF() + WhiteKernel(), normalize_y=True)
"""


def fit(types: tuple[str, ...], size: Size) -> Ways:
    write_measurements(types, size.readings, 0.1 if len(types) > 1 else 0)
    words = "fit table.csv --inputs x,y --threads 1 --overwrite"
    found = ways(words, "fit", "sonde.AcyGP(threads=1).fit(X, Y).filled()", READ_TABLE)
    return found | {PEER: python("peer.fit(X, Y)", READ_TABLE + GAUSSIAN_PROCESS)}


def estimate(ours: str, theirs: str, size: Size) -> Ways:
    draw = f"x, e = np.random.default_rng(0).normal(size=(2, {size.readings}))\ny = x + e"
    return {
        "Python": python(f"estimators.{ours}", f"{draw}\nfrom sonde import estimators"),
        PEER: python(f"peer.{theirs}", f"{draw}\nimport sklearn.feature_selection as peer"),
    }


TABLE = Survey("table", "count(ore)")
ENGINE = TABLE._replace(planners=("random",))
MEAN = Survey("normal", "mean(ore)")
PEAK = Survey("normal", "max(ore)")
BINARY = Survey("binary", "count(ore)")
LEARNED = Survey("learned", "count(ore)")
HARVEST = Survey("exact", "sum(ore where visited)", ("random",))
GAIN = "sum(max(ore, 0) where visited)"
GROWING = Survey("normal", GAIN, bound="0.006 + 1e-5 * reward", risk=5e-5)
MIXED = ("normal", "binary", "positive", "count", "category")
SUMMARY = ways("summary study.h5", "summary", f"str({RESULTS})")
REPORT = ways("report study.h5", "report", f"{RESULTS}.report('study.html')")
EXPORT = ways("export study.h5 --overwrite", "export", f"{RESULTS}.export('study', overwrite=True)")
KSG = partial(estimate, "ksg_information(x, y)", "mutual_info_regression(y[:, None], x)")
ROSS = partial(estimate, "ross_information(x > 0, y)", "mutual_info_classif(y[:, None], x > 0)")

# Each size is of sites, worlds, readings, moves and trials.
JOBS = (
    Job("`list`", Size(), lambda _: ways("list")),
    Job("`init`", Size(), lambda _: ways("init survey")),
    Job(
        "`run` table",
        Size(50, 1000, 0, 5, 3),
        partial(run, TABLE),
        "[DESPOT](planners.md#against-despot)",
        "[10,000 moves; 5 million within `range`](survey.md#settings)",
    ),
    Job(
        "`run` table, `random`",
        Size(50, 200, 0, 8, 2000),
        partial(run, ENGINE),
        limit="[50 million rows of replays](results.md#replays)",
    ),
    Job(
        "`run` normal, mean",
        Size(200, 0, 30, 4, 3),
        partial(run, MEAN),
        limit="[25 million sites × factors, unless on a grid](models.md#described-models)",
    ),
    Job(
        "`run` normal, maximum",
        Size(50, 256, 30, 2, 1),
        partial(run, PEAK),
        "[queries in NumPy](python-extending.md#speed)",
    ),
    Job("`run` normal, sum, `random`", Size(400, 0, 0, 300, 5), partial(run, HARVEST)),
    Job(
        "`run` binary",
        Size(100, 1024, 20, 3, 1),
        partial(run, BINARY),
        limit="[100 million worlds × sites × attributes](estimators.md#drawn-worlds)",
    ),
    Job(
        "`run` learned",
        Size(50, 1024, 10, 3, 1),
        partial(run, LEARNED),
        limit="[500 earlier places and dates](models.md#earlier-readings)",
    ),
    Job("`summary`", Size(0, 0, 0, 4, 10_000), partial(read_results, SUMMARY)),
    Job(
        "`report`",
        Size(50, 0, 0, 4, 2000),
        partial(read_results, REPORT),
        limit="[counts 2 million moves](report.md)",
    ),
    Job("`export`", Size(50, 0, 0, 4, 2000), partial(read_results, EXPORT)),
    Job("`merge`", Size(0, 0, 0, 4, 4000), merge),
    Job("`score` table", Size(100, 2000, 0, 8), partial(score, TABLE)),
    Job("`score` normal, maximum", Size(30, 0, 30, 5), partial(score, PEAK)),
    Job("`score` binary, risky", Size(30, 0, 10, 3), partial(score, BINARY._replace(risk=0.01))),
    Job("`score` learned", Size(50, 0, 10, 2), partial(score, LEARNED)),
    Job("`plan` normal, mean", Size(400, 0, 100, 10), partial(plan, MEAN)),
    Job("`plan` growing bound", Size(400, 0, 30, 10), partial(plan, GROWING)),
    Job("`plan` learned", Size(100, 1024, 20, 5), partial(plan, LEARNED)),
    Job("`plan --batch` normal, mean", Size(400, 0, 30, 4), partial(batch, MEAN)),
    Job("`plan --batch` binary", Size(30, 0, 10, 2), partial(batch, BINARY)),
    Job("`calibrate`", Size(50, 0, 0, 3, 250), calibrate),
    Job(
        "`fit` one normal",
        Size(readings=200),
        partial(fit, ("normal",)),
        PEER,
        "[200,000 rows, 16 inputs, 64 attributes](fit.md)",
    ),
    Job(
        "`fit` four normal",
        Size(readings=80),
        partial(fit, ("normal",) * 4),
        limit="[exact to 3,000 rows](acygp.md#large-tables)",
    ),
    Job("`fit` five types", Size(readings=80), partial(fit, MIXED)),
    Job("KSG information", Size(readings=100_000), KSG, PEER),
    Job("Ross information", Size(readings=100_000), ROSS, PEER),
)


def measure(command: list[str], most_seconds: int) -> Cost:
    """The program is charged for its whole process. The others print their own time last."""
    with (
        tempfile.TemporaryFile("w+") as printed,
        subprocess.Popen(command, env=ENVIRONMENT, stdout=printed, stderr=printed) as process,
    ):
        resource.prlimit(process.pid, resource.RLIMIT_CPU, (most_seconds, most_seconds))
        _, status, usage = os.wait4(process.pid, 0)
        printed.seek(0)
        text = printed.read()
    seconds, megabytes = usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6
    stopped = os.waitstatus_to_exitcode(status) == -signal.SIGKILL and seconds > most_seconds - 1
    if stopped or (status == 0 and command[0] == SONDE):
        return Cost(seconds, megabytes, stopped)
    if status != 0:
        raise RuntimeError(f"{' '.join(command)} failed:\n{text}")
    return Cost(float(text.split()[-1]), megabytes)


def costs(job: Job, axis: str, arguments: argparse.Namespace) -> dict[str, Cost]:
    """By way, with ten times the usual size along `axis` if there is one."""
    size = job.size._replace(**{axis: 10 * getattr(job.size, axis)}) if axis else job.size
    folder = arguments.keep / "-".join([*job.words(), axis or "usual"])
    folder.mkdir(parents=True)
    found = {}
    with contextlib.chdir(folder):
        commands = job.prepare(size)
        wanted = [way for way in commands if way in WAYS or (way == job.peer and not axis)]
        for way in wanted[:1] if axis and arguments.quick else wanted:
            cost = found[way] = measure(commands[way], arguments.timeout)
            print(f"{folder.name}, {way}: {cost}", file=sys.stderr)
    return found


def figure(number: float, stopped: bool = False) -> str:
    return "over " * stopped + (f"{number:.0f}" if number >= 9.95 else f"{number:#.2g}")


def growth(usual: dict[str, Cost], large: dict[str, Cost]) -> str:
    """The largest factor of any way."""
    factors = ((cost.seconds / usual[way].seconds, cost.stopped) for way, cost in large.items())
    return figure(*max(factors))


def row(job: Job, arguments: argparse.Namespace) -> list[str]:
    usual = costs(job, "", arguments)
    sizes = {axis: count for axis, count in job.size._asdict().items() if count}
    large = {axis: costs(job, axis, arguments) for axis in sizes}
    first = next(iter(usual))
    peaks = [usual[first].megabytes, *sorted(one[first].megabytes for one in large.values())[-1:]]
    peer = job.peer
    if peer in usual:
        peer += f": {figure(usual[peer].seconds / usual['Python'].seconds)} times as long"
    grown = {axis: f"{sizes[axis]:,}: **{growth(usual, large[axis])}**" for axis in sizes}
    return [
        job.name,
        *(figure(usual[way].seconds, usual[way].stopped) if way in usual else "" for way in WAYS),
        ", ".join(f"{peak:.0f}" for peak in peaks),
        *(grown.get(axis, "") for axis in Size._fields),
        peer,
        job.limit,
    ]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("words", nargs="*")
    parser.add_argument("--quick", action="store_true", help="at ten times, time only one way")
    parser.add_argument("--timeout", type=int, default=30, help="CPU seconds for one measurement")
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave the inputs")
    arguments = parser.parse_args()
    jobs = [job for job in JOBS if set(arguments.words) <= set(job.words())]
    if not jobs:
        parser.error("no row has all those words")
    headings = ["Job", "Program, s", "C++, s", "Python, s", "Peak, MB"]
    headings += [*(axis.capitalize() for axis in Size._fields), "Peer", "Limit"]
    print(f"| {' | '.join(headings)} |\n{'|---' * len(headings)}|")
    with tempfile.TemporaryDirectory() as folder:
        arguments.keep = arguments.keep or Path(folder)
        failed = False
        for job in jobs:
            try:
                print(f"| {' | '.join(row(job, arguments))} |", flush=True)
            except (RuntimeError, subprocess.CalledProcessError) as error:
                print(f"{job.name}: {error}", file=sys.stderr)
                failed = True
    sys.exit(int(failed))


if __name__ == "__main__":
    main()
