"""Times `sonde plan` on small and large studies, with empty and long logs.

Usage: python3 bench/live.py build/sonde
"""

import random
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

SIDE = 25
MOVES = 300
STUDY = """
[scenario]
kind = "survey"
sites = "sites.csv"
links = "links.csv"
start = "0"
moves = 310
sensor = {{attribute = "ore", {noise}}}
[model]
kind = "acygp"
attribute = {{name = "ore", {law}}}
[query]
of = "{query}"
[risk]
bound = "{bound}"
"""
NORMAL = {"noise": "noise = 0.3", "law": 'type = "normal", mean = 1, sd = 1, length = 4'}
BINARY = {"noise": "flip = 0.1", "law": 'type = "binary"'}
GAIN = "sum(max(ore, 0) where visited)"
STUDIES = {
    "normal": {**NORMAL, "query": "mean(ore)", "bound": "0.05"},
    "growing bound": {**NORMAL, "query": GAIN, "bound": "0.006 + 1e-5 * reward"},
    "binary, learned": {**BINARY, "query": "count(ore)", "bound": "0.05"},
}


def cpu_seconds(*command: str | Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def write_grid(folder: Path) -> None:
    """Sites joined to their four neighbours, and a log that sweeps back and forth over them."""
    cells = range(SIDE * SIDE)
    pairs = [(at, at + 1) for at in cells if (at + 1) % SIDE] + [
        (at, at + SIDE) for at in cells[:-SIDE]
    ]
    sweep = [at if at // SIDE % 2 == 0 else at + SIDE - 1 - 2 * (at % SIDE) for at in cells]
    draws = random.Random(1)
    tables = {
        "sites": ["id,x,y", *(f"{at},{at % SIDE},{at // SIDE}" for at in cells)],
        "links": ["from,to,risk", *(f"{a},{b},1e-5\n{b},{a},1e-5" for a, b in pairs)],
        "log": ["site,value", *(f"{at},{draws.randint(0, 1)}" for at in sweep[1 : MOVES + 1])],
    }
    for name, lines in tables.items():
        (folder / f"{name}.csv").write_text("\n".join(lines) + "\n")


def main(program: str) -> None:
    small = Path(__file__).parents[1] / "studies/fire-escape.toml"
    print(f"fire-escape: {cpu_seconds(program, 'plan', small):.2f} s")
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        write_grid(folder)
        for name, settings in STUDIES.items():
            (folder / "study.toml").write_text(STUDY.format(**settings))
            plan = (program, "plan", str(folder / "study.toml"), "--log", str(folder / "log.csv"))
            start = (*plan[:3], "--set", "scenario.moves=10")
            print(
                f"{name}: {cpu_seconds(*start, '--branches', '0'):.2f} s at the start;",
                f"{cpu_seconds(*plan, '--branches', '0'):.2f} s after {MOVES} moves,",
                f"and {cpu_seconds(*plan):.2f} s with contingencies",
                flush=True,
            )


if __name__ == "__main__":
    main(sys.argv[1])
