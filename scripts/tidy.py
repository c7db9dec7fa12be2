"""Runs clang-tidy on a build's sources: `tidy.py BUILD_FOLDER [PATH...]`.

Most of clang-tidy's time goes on library headers, so files that are compiled alike are joined and
checked as one. A batch that is not clean is split, so only single, real files are ever reported.
"""

import json
import os
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

CONFIG = Path(__file__).resolve().parent.parent / ".clang-tidy"
LARGEST_BATCH = 16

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


def findings(flags: Flags, file: Path) -> str:
    command = ["clang-tidy-16", "--quiet", f"--config-file={CONFIG}", str(file), "--", *flags]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    return "" if run.returncode == 0 else f"{run.stdout or run.stderr}(checking {file})\n"


def check(flags: Flags, files: list[Path]) -> str:
    if len(files) == 1:
        return findings(flags, files[0])
    with tempfile.TemporaryDirectory() as folder:
        joined = Path(folder, "joined.cpp")
        joined.write_bytes(b"\n".join(file.read_bytes() for file in files))
        beside = {f"-iquote{file.parent}" for file in files}
        # One file's names may shadow another's. The build checks each file for that alone.
        found = findings((*flags, *sorted(beside), "-Wno-shadow"), joined)
    if not found:
        return ""
    if "clang-diagnostic-error" in found:  # Most likely, two files use one private name.
        half = len(files) // 2
        return check(flags, files[:half]) + check(flags, files[half:])
    return "".join(findings(flags, file) for file in files)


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
