#!/usr/bin/python3
"""Makes the files that `sonde reproduce` reads from their originals, which docs/data.md names.

    scripts/convert_data.py ORIGINALS DIR

It converts each original that is in the folder ORIGINALS, and replaces no file in DIR.
The two .mat files need SciPy.
"""

import argparse
import csv
import tarfile
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

Rows = list[Sequence[object]]
Tables = dict[str, Rows]  # By path in DIR, each with its header.


def arff_rows(file: Path) -> list[list[str]]:
    return [line.split(",") for line in file.read_text().split("@data")[1].split()]


def jura(file: Path) -> Tables:
    metals = ["Cd", "Co", "Cr", "Cu", "Ni", "Pb", "Zn"]
    rows: Rows = [["set", "x_km", "y_km", "landuse", "rock", *metals]]
    for at, row in enumerate(arff_rows(file)):
        cr, ni, pb, zn, cd, co, cu = row[11:]
        landuse, rock = row[2:6].index("1") + 1, row[6:11].index("1") + 1
        part = "prediction" if at < 259 else "validation"
        rows.append([part, *row[:2], landuse, rock, cd, co, cr, cu, ni, pb, zn])
    return {"jura/jura.csv": rows}


def exchange(file: Path) -> Tables:
    header, *days = csv.reader(file.read_text().splitlines())
    rows: Rows = [["row", "day_of_year", "date", *(name[:3] for name in header[3:])]]
    for row, (julian, date, _, *rates) in enumerate(days, 1):
        rows.append([row, int(julian) - 2454102, date.replace("/", "-"), *rates])
    return {"exchange/exchange2007.csv": rows}


def andromeda(file: Path) -> Tables:
    *windows, last = arff_rows(file)
    days = [window[:6] for window in windows] + [last[at : at + 6] for at in range(0, 36, 6)]
    rows: Rows = [["day", "temperature", "pH", "conductivity", "salinity", "oxygen", "turbidity"]]
    rows += [[day, *values] for day, values in enumerate(days, 1)]
    return {"andromeda/andromeda54.csv": rows}


def graph(folder: str, labels: Iterable[str], edges: set[tuple[int, ...]]) -> Tables:
    """An edge is two nodes and perhaps a weight."""
    header = ["source", "target", "weight"][: len(min(edges))]
    once = sorted({(min(a, b), max(a, b), *rest) for a, b, *rest in edges if a != b})
    return {
        f"{folder}/nodes.csv": [["id", "label"], *enumerate(labels)],
        f"{folder}/edges.csv": [header, *once],
    }


def citations(file: Path) -> Tables:
    def lines(ending: str) -> list[list[str]]:
        with tarfile.open(file) as archive:
            member = archive.extractfile(f"{file.stem}/{file.stem}.{ending}")
            return [line.decode().split() for line in member or []]

    papers = lines("content")
    ids = {paper[0]: at for at, paper in enumerate(papers)}
    known = [pair for pair in lines("cites") if set(pair) <= ids.keys()]
    return graph(file.stem, (paper[-1] for paper in papers), {(ids[a], ids[b]) for a, b in known})


def matlab_graph(file: Path) -> Tables:
    from scipy.io import loadmat  # type: ignore[import]

    saved = loadmat(file)
    if "Laplacian" in saved:
        folder, weights = "dblp", -saved["Laplacian"].tocoo()
        labels = [f"area{area + 1}" for area in saved["labels"].argmax(axis=0)]
    else:
        folder, weights = "populated_places", saved["A"].tocoo()
        labels = ["target" if label == 1 else "other" for label in saved["labels"].flat]
    edges = zip(weights.row, weights.col, weights.data, strict=True)
    return graph(folder, labels, {tuple(map(int, edge)) for edge in edges})


CONVERTERS: dict[str, Callable[[Path], Tables]] = {
    "jura.arff": jura,
    "fxdata2007.csv": exchange,
    "andro.arff": andromeda,
    "cora.tgz": citations,
    "citeseer.tgz": citations,
    "DBLP.mat": matlab_graph,
    "populated_places_5000.mat": matlab_graph,
}


def save(file: Path, rows: Rows) -> None:
    if file.exists():
        print(f"Kept {file}, which exists.")
        return
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.open("w", newline="") as out:
        csv.writer(out, lineterminator="\n").writerows(rows)
    print(f"Wrote {file}.")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("originals", type=Path)
    parser.add_argument("dir", type=Path)
    arguments = parser.parse_args()
    for name, convert in CONVERTERS.items():
        original = arguments.originals / name
        if not original.exists():
            print(f"There is no {original}.")
            continue
        for path, rows in convert(original).items():
            save(arguments.dir / path, rows)


if __name__ == "__main__":
    main()
