"""Runs clang-tidy on a build's sources: `tidy.py BUILD_FOLDER [PATH...]`.

Most of clang-tidy's time goes on library headers, so files that are compiled alike are joined and
checked as one. Files that are not clean are checked again alone, so only real files are reported.
"""

import itertools
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from bisect import bisect_left
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

CONFIG = Path(__file__).resolve().parent.parent / ".clang-tidy"
LARGEST_BATCH = 40
PARSE_ONLY = "--checks=-*,misc-unused-alias-decls"  # clang-tidy insists on one check.

Flags = tuple[str, ...]


def batches(build: Path, within: list[Path]) -> list[tuple[Flags, list[Path]]]:
    alike: dict[Flags, list[Path]] = defaultdict(list)
    for entry in json.loads((build / "compile_commands.json").read_text()):
        file = Path(entry["file"]).resolve()
        words = shlex.split(entry["command"])
        if not within or any(file.is_relative_to(path) for path in within):
            alike[tuple(words[1 : words.index("-o")])].append(file)
    return [
        (flags, sorted(files)[first : first + LARGEST_BATCH])
        for flags, files in alike.items()
        for first in range(0, len(files), LARGEST_BATCH)
    ]


def findings(flags: Flags, file: Path, *options: str) -> str:
    command = ["clang-tidy-16", "--quiet", f"--config-file={CONFIG}", *options, str(file)]
    run = subprocess.run([*command, "--", *flags], capture_output=True, text=True, check=False)
    return "" if run.returncode == 0 else f"{run.stdout or run.stderr}(checking {file})\n"


def suspects(flags: Flags, files: list[Path], *options: str) -> list[Path]:
    """Checks the files as one, and returns those with findings: all, if only a header has any."""
    texts = [file.read_bytes() + b"\n" for file in files]
    with tempfile.TemporaryDirectory() as folder:
        joined = Path(folder, "joined.cpp")
        joined.write_bytes(b"".join(texts))
        beside = sorted({f"-iquote{file.parent}" for file in files})
        # One file's names may shadow another's. The build checks each file for that alone.
        found = findings((*flags, *beside, "-Wno-shadow", "-ferror-limit=0"), joined, *options)
    ends = list(itertools.accumulate(text.count(b"\n") for text in texts))
    lines = re.findall(r"joined\.cpp:(\d+):\d+: error", found)
    named = sorted({files[bisect_left(ends, int(line))] for line in lines})
    return named or (files if found else [])


def check(flags: Flags, files: list[Path]) -> str:
    if len(files) <= 1:
        return "".join(findings(flags, file) for file in files)
    # Most likely, these use a private name that an earlier file has too.
    if clashing := suspects(flags, files, PARSE_ONLY):
        apart = clashing if clashing != files else files[len(files) // 2 :]
        return check(flags, [file for file in files if file not in apart]) + check(flags, apart)
    named = suspects(flags, files)
    found = "".join(findings(flags, file) for file in named)
    # A header's findings can hide behind ones that only joining caused.
    return found or (check(flags, [file for file in files if file not in named]) if named else "")


def main() -> int:
    build, *within = (Path(word).resolve() for word in sys.argv[1:])
    work = sorted(batches(build, within), key=lambda batch: -len(batch[1]))
    if not work:
        sys.exit("tidy.py: the build has no such sources")
    clean = True
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for found in pool.map(lambda batch: check(*batch), work):
            print(found, end="", flush=True)
            clean = clean and not found
    return 0 if clean else 1


if __name__ == "__main__":
    sys.exit(main())
