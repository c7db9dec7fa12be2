"""Writes a fuzzer's first inputs and its dictionary: `seeds.py READER FOLDER DICTIONARY`.

Both come from the project's own studies, docs and tests, so they keep up with the formats.
"""

import hashlib
import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LONGEST_SEED = 4096

# The docs' logs and lines name other sites than those of the survey in setting.cpp.
LOGS = [
    "site,seep,heat,time\nb,1,2.5,2024-03-15 14:30\nc,no,,2024-03-15 15:00\n",
    "step,to,site,attribute,value,risk,failed\n1,b,b,heat,1,,\n2,d,,,,0.05,0\n",
    "vehicle,to,site,seep,heat,underway\nu,b,,,,1\nv,a,,,,\nu,b,b,1,2,\n",
    "sonde_event,to,site,attribute,value\ndeparted,b,,,\narrived,b,,,\nreading,,b,heat,1\n",
]
EVENTS = [
    '{%s"event":"departed","place":"b","risk":0.1,"time":3}\n',
    '{%s"event":"arrived","place":"b","id":7}\n',
    '{%s"event":"reading","site":"b","attribute":"heat","value":1.5}\n',
    '{%s"event":"missed","attribute":"seep"}\n',
    '{%s"event":"ask","branches":1}\n',
    '{%s"event":"query"}\n',
]
MARKS = ["1e308", "1e-320", "-0.0", "nan", "inf", "4294967296", "9223372036854775807", "\u2212"]
MARKS += ["\ufeff", "\u00a0", "\r\n", "1,234", "1.234,5", "15-Mar-24", "T14:30:05+02:00", "2:30 PM"]


def texts(pattern: str) -> list[str]:
    return [file.read_text("utf-8") for file in sorted(ROOT.glob(pattern))]


def matches(pattern: str, files: str) -> list[str]:
    return [found for text in texts(files) for found in re.findall(pattern, text, re.S)]


def blocks(language: str) -> list[str]:
    return matches(rf"```{language}[^\n]*\n(.*?)```", "docs/*.md")


def seeds(reader: str) -> list[str]:
    if reader == "expression":
        quoted = r'"([^"\n]*\([^"\n]*)"'
        return matches(r"`([^`\n]+)`", "docs/queries.md") + matches(
            quoted, "tests/sim/expression/*_test.cpp"
        )
    if reader == "study":
        starters = matches(r'R"\w*\((.*?\[scenario\].*?)\)\w*"', "scenarios/**/*.cpp")
        studies = texts("studies/**/*.toml") + blocks("toml") + starters
        return [re.sub(r"(?m)(^| +)#.*", "", study) for study in studies]
    if reader == "follow":
        return ["".join(line % who for line in EVENTS) for who in ("", '"vehicle":"u",')]
    return LOGS + blocks("csv") + (texts("studies/**/*.csv") if reader == "table" else [])


def main(reader: str, folder: str, dictionary: str) -> None:
    words = set(MARKS)
    for seed in seeds(reader):
        words.update(re.findall(r"[A-Za-z][\w-]{1,30}", seed))
        data = seed.encode()[:LONGEST_SEED]
        Path(folder, hashlib.sha1(data).hexdigest()).write_bytes(data)
    if reader == "study":
        words.update(f"\n{key} = " for key in matches(r'\.name = "(\w+)"', "[cmps]*/**/*.cpp"))
    escaped = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in sorted(words))
    Path(dictionary).write_text("".join(f'"{word}"\n' for word in escaped))


if __name__ == "__main__":
    main(*sys.argv[1:])
