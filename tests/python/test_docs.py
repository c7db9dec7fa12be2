"""The README and the manual are true to the program. docs/README.md has the rules."""

import doctest
import functools
import importlib.util
import itertools
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import tomllib
import unittest
from pathlib import Path

import h5py
import stand_ins
from harness import PROGRAM, SondeTest
from manual import DOCS, ROOT, blocks, prose, save_files

PAGES = [ROOT / "README.md", *sorted(DOCS.glob("*.md"))]

# The blocks of these need more than a folder, and are run by the test that is named.
RUN_ELSEWHERE = {
    "clusters.md": "cluster.py",
    "follow.md": "test_follow.py",
    "plugins.md": "test_plugins.py",
    "python.md": "test_package.py",
    "python-extending.md": "test_extend.py",
}
FEW_TRIALS = {
    "calibrate": " --trials 100 --search-trials 100",
    "reproduce": " --trials 2",
    "run": " --trials 2",
}
COMMAND = re.compile(r"(?:\w+=\S+ )*sonde (\S+)")


def commands(block):
    """Each `sonde` command of a block, with what it is shown to print."""
    text = re.sub(r"\\\n *", "", block.text).replace("build/sonde ", "sonde ")
    if block.language == "console":
        lines = re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE)
    elif block.language == "sh":
        lines = [(line, "") for line in re.split(r"\n| && ", re.sub(r" +# .*", "", text))]
    else:
        lines = []
    return [(line, shown) for line, shown in lines if COMMAND.match(line)]


def inline_toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f'"{key}" = {inline_toml(one)}' for key, one in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(inline_toml, value)) + "]"
    return repr(value) if isinstance(value, float) else json.dumps(value, ensure_ascii=False)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def links(page):
    return re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`]*`", "", prose(page)))


@functools.cache
def help_of(command):
    words = [] if command.startswith("-") or command.isupper() else [command]
    run = subprocess.run([PROGRAM, *words, "--help"], capture_output=True, text=True)
    return run.stdout


class Examples(SondeTest):
    def enter(self, place=""):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "studies").symlink_to(ROOT / "studies")
        if place.endswith(".md"):
            save_files(DOCS / place, self.folder)
        elif "/" in place:
            shutil.copytree(ROOT / place, self.folder, dirs_exist_ok=True)
        elif place:
            self.sonde("init", place)

    def need_study(self):
        if not (self.folder / "study.toml").exists():
            self.sonde("init", "fire-roads")

    def need_results(self, text):
        for name in re.findall(r"\w+\.h5", text):
            if not (self.folder / name).exists():
                self.need_study()
                self.sonde("run", "study.toml", "--trials", 2, "--out", name)

    def execute(self, *words):
        path = f"{Path(PROGRAM).parent}:{os.environ['PATH']}"
        environment = os.environ | {"PATH": path}
        run = subprocess.run(words, cwd=self.folder, env=environment, capture_output=True)
        self.assertEqual(run.returncode, 0, f"{words[-1]}\n{run.stderr.decode()}")
        return run.stdout.decode()

    def run_command(self, line, shown):
        name = COMMAND.match(line)[1]
        if re.search(r"\bDIR\b|reproduce( -|$)", line):
            return
        if " study.toml" in line:
            self.need_study()
        if name in ("summary", "report", "export"):
            self.need_results(line)
        if name in FEW_TRIALS and not shown:
            line = re.sub(r" --(search-)?trials \d+", "", line) + FEW_TRIALS[name]
        printed = self.execute("sh", "-c", line)
        if shown and not doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS):
            self.assertEqual(printed, shown, line)

    def run_study(self, text):
        study = tomllib.loads(text)
        if "scenario" not in study:
            self.need_study()
            study = tomllib.loads((self.folder / "study.toml").read_text("utf-8")) | study
        self.write("shown.toml", [f"{key} = {inline_toml(one)}" for key, one in study.items()])
        self.sonde("run", "shown.toml", "--trials", 1, "--overwrite")

    def run_python(self, text):
        if "import sonde" in text and not importlib.util.find_spec("sonde"):
            self.skipTest("the Python package is not built")
        if "sonde.run" not in text:
            self.need_results(text)
        self.execute(sys.executable, "-c", text)

    def run_block(self, block, page_commands):
        title = block.attributes.get("title")
        if "in" in block.attributes:
            self.enter(block.attributes["in"])
        if title:
            self.write(title, block.text.splitlines())
        stand_ins.supply(block.text, self.folder)
        if block.language == "toml" and (not title or title not in page_commands):
            self.run_study(block.text)
        elif block.language == "python":
            self.run_python(block.text)
        for line, shown in commands(block):
            self.run_command(line, shown)
        for results in self.folder.glob("*.h5"):
            with h5py.File(results) as file:
                self.assertEqual(list(file["errors/cause"]), [], results.name)

    def test_every_block_runs(self):
        for page in (page for page in PAGES if page.name not in RUN_ELSEWHERE):
            self.enter()
            wanted = [block for block in blocks(page) if "skip" not in block.attributes]
            page_commands = " ".join(line for block in wanted for line, _ in commands(block))
            for block in wanted:
                with self.subTest(f"{page.name}:{block.line}"):
                    self.run_block(block, page_commands)

    def check_command(self, line):
        name, *words = shlex.split(line.split("sonde ", 1)[1].split(" | ")[0])
        self.assertTrue(help_of(name), "there is no such command")
        for word in [name, *words]:
            if word.startswith("--"):
                self.assertRegex(help_of(name), rf"{word}\b")
            if word.startswith("studies/"):
                self.assertTrue((ROOT / word).exists(), word)
        names = list(itertools.takewhile(re.compile(r"[a-z][a-z0-9-]*").fullmatch, words))
        if names and name in ("init", "list") and "--plugin" not in words:
            self.sonde("list", names[0])
        if names and name == "reproduce":
            self.assertIn("'last'", self.sonde(name, *names, "last", status=2).stderr)

    def test_every_command_and_flag_that_is_named_exists(self):
        for page in PAGES:
            spans = re.findall(r"`([^`]*)`", prose(page).replace("build/sonde ", "sonde "))
            lines = {" ".join(span.split()) for span in spans}
            lines |= {line for block in blocks(page) for line, _ in commands(block)}
            for line in sorted(filter(COMMAND.match, lines)):
                with self.subTest(f"{page.name}: {line}"):
                    self.check_command(line)

    def test_the_pages_that_are_run_elsewhere_are(self):
        for page, test in RUN_ELSEWHERE.items():
            self.assertIn(page, Path(__file__).with_name(test).read_text("utf-8"))


class Pages(SondeTest):
    def test_the_reference_is_current(self):
        self.assertEqual(
            (DOCS / "reference.md").read_text("utf-8"),
            self.sonde("--reference").stdout,
            "renew it with: build/sonde --reference > docs/reference.md",
        )

    def test_every_link_leads_somewhere(self):
        for page in {*PAGES, *ROOT.glob("*.md")}:
            for link in (link for link in links(page) if "://" not in link):
                with self.subTest(f"{page.name}: {link}"):
                    path, _, anchor = link.partition("#")
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    self.assertTrue(not anchor or anchor in anchors(target))

    def test_the_index_has_every_page(self):
        listed = {link.partition("#")[0] for link in links(DOCS / "README.md")}
        self.assertEqual({page.name for page in DOCS.glob("*.md")} - listed, {"README.md"})


if __name__ == "__main__":
    unittest.main()
