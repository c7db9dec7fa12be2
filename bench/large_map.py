"""Prints the time and memory that whole-map queries take on a grid of 500 by 500 sites.

    python3 bench/large_map.py [WORD...]

Each row is one mission of ten moves, in a process of its own. With words, it runs only the rows
that have them all, as in `python3 bench/large_map.py greedy count`.
"""

import itertools
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import h5py  # type: ignore[import]

SONDE = Path(__file__).resolve().parent.parent / "build" / "sonde"
SIDE = 500

VEHICLES = {"free": "", "range": "range = 1.5", "start": 'range = 1.5\nstart = "s250_250"'}
LENGTHS = {"tenth": SIDE / 10, "thirtieth": SIDE / 30}
PLANNERS = ("adaptive", "qdas", "info-max", "greedy")
# The sensor's error, the attribute's law, and the query.
NORMAL = ("noise = 0.05", 'type = "normal"\nmean = 0.15\nsd = 0.2')
BINARY = ("flip = 0.1", 'type = "binary"\nmean = -1\nsd = 2')
QUERIES = {
    "mean": (*NORMAL, 'of = "mean(cover)"'),
    "count": (*NORMAL, 'of = "count(cover > 0.5)"'),
    "max": (*NORMAL, 'of = "max(cover)"'),
    "chance": (*NORMAL, 'of = "mean(cover) < 0.15"\nobjective = "probability"\ntop = 1'),
    "binary": (*BINARY, 'of = "count(cover)"'),
}


def study(query: str, length: str, vehicle: str, planner: str) -> str:
    error, law, question = QUERIES[query]
    return f"""
trials = 1
[scenario]
kind = "survey"
sites = "sites.csv"
moves = 10
{VEHICLES[vehicle]}
[[scenario.sensor]]
attribute = "cover"
{error}
[model]
kind = "acygp"
[[model.attribute]]
name = "cover"
kernel = "rbf"
length = {LENGTHS[length]}
{law}
[query]
{question}
[[planner]]
kind = "{planner}"
worlds = 256
"""


def measure(text: str, folder: Path) -> str:
    (folder / "study.toml").write_text(text)
    command = [str(SONDE), "run", "study.toml", "--threads", "1", "--overwrite"]
    with (
        (folder / "log.txt").open("w") as log,
        subprocess.Popen(command, cwd=folder, stdout=log, stderr=log) as process,
    ):
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit((folder / "log.txt").read_text())
    with h5py.File(folder / "study.h5") as results:
        slowest = max(results["moves/cpu_seconds"])
    whole = usage.ru_utime + usage.ru_stime
    return f"{slowest:.2f} s | {whole:.1f} s | {usage.ru_maxrss * 1024 / 1e6:.0f} MB"


def main() -> None:
    print("| Query | Length | Vehicle | Planner | Slowest move | Whole process | Peak |")
    print("|---" * 7 + "|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        rows = (f"s{y}_{x},{x},{y}\n" for y in range(SIDE) for x in range(SIDE))
        (folder / "sites.csv").write_text("id,x,y\n" + "".join(rows))
        for case in itertools.product(QUERIES, LENGTHS, VEHICLES, PLANNERS):
            if set(sys.argv[1:]) <= set(case):
                print(f"| {' | '.join(case)} | {measure(study(*case), folder)} |", flush=True)


if __name__ == "__main__":
    main()
