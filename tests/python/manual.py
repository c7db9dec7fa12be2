"""Reads the pages of the manual. docs/README.md says what the attributes of a block mean."""

import re
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DOCS = ROOT / "docs"
FENCE = re.compile(r"^```(\w*)(.*)\n((?:.*\n)*?)```$", re.MULTILINE)


@dataclass
class Block:
    language: str
    attributes: dict[str, str]
    text: str
    line: int


def blocks(page):
    text = page.read_text(encoding="utf-8")
    for match in FENCE.finditer(text):
        attributes = dict(re.findall(r'(\w+)="(.*?)"', match[2]))
        yield Block(match[1], attributes, match[3], text.count("\n", 0, match.start()) + 1)


def prose(page):
    return FENCE.sub("", page.read_text(encoding="utf-8"))


def save_files(page, folder):
    """Saves the blocks that have a title, as they stand before the page's first command."""
    for block in blocks(page):
        if block.language in ("sh", "console"):
            break
        if "title" in block.attributes:
            (folder / block.attributes["title"]).write_text(block.text, encoding="utf-8")
