"""Made-up files in place of those that the manual leaves to its reader."""

import json
import re
import subprocess

import numpy as np
from manual import ROOT

THESIS_MAP = (ROOT / "scenarios/fire_roads/thesis_map.h").read_text("utf-8")
ROADS = re.findall(r"^([A-Z]{2}),[A-Z],[A-Z]", THESIS_MAP, re.MULTILINE)
KNOWN_ROADS = {"BF": 1, "GI": 1, "JM": 0, "KO": 0, "LN": 0, "MN": 0}  # In the starter.
SQUARE = [(x, y) for x in range(5) for y in range(5)]
WAYPOINTS = [(-122.39, 38.014), (-122.387, 38.0165), (-122.384, 38.018)]


def table(header, rows):
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)]) + "\n"


def grid(cells, west, south, step):
    header = f"ncols {cells.shape[1]}\nnrows {cells.shape[0]}\n"
    header += f"xllcorner {west}\nyllcorner {south}\ncellsize {step}"
    return "\n".join([header, *(" ".join(map(str, row)) for row in cells)]) + "\n"


def bay(value):
    return grid(np.full((60, 60), value), 552_000, 4_206_000, 50)


def fires():
    blocked = np.random.default_rng(1).integers(2, size=(32, len(ROADS)))
    for road, value in KNOWN_ROADS.items():
        blocked[:, ROADS.index(road)] = value
    return table(",".join(ROADS), blocked)


def soil():
    noise = np.random.default_rng(1).uniform(size=len(SQUARE))
    rows = [(x, y, x // 3, 9 + y + e, 1 + y * e) for (x, y), e in zip(SQUARE, noise, strict=True)]
    return table("x,y,rock,zinc,cadmium", [*rows, (9, 9, 1, 12, "")])


def reef():
    rows = [(x / 100, y / 100, f"2024-0{x + 1}-15", "Maui", x + y * y) for x, y in SQUARE]
    return table("lon,lat,date,island,cover", rows)


def seeps():
    rows = [(x, y, 500 + 90 * x, x % 2, y % 2, x // 4, y // 3, y // 3, x // 4) for x, y in SQUARE]
    return table("x,y,depth,mound,pockmark,fault,backscatter,seep,surveyed", rows)


def bays():
    ring = [[-1, -1], [999, -1], [999, 999], [-1, 999], [-1, -1]]
    geometry = {"type": "Polygon", "coordinates": [ring]}
    return json.dumps({"type": "Feature", "properties": {}, "geometry": geometry})


def track():
    points = "".join(f'<rtept lon="{lon}" lat="{lat}"/>' for lon, lat in WAYPOINTS)
    return f'<?xml version="1.0"?><gpx version="1.1" creator="a test"><rte>{points}</rte></gpx>'


FILES = {
    "bay.asc": bay(2000),
    "bay.tif": bay(-20),
    "bays.geojson": bays(),
    "blue.tif": grid(8 * np.eye(4)[:, :3], 0, 0, 1),
    "costa-rica.csv": seeps(),
    "earlier.csv": "id,mound,seep\nA1,1,1\nB2,0,\n",
    "edges.csv": "osm_id,u,v\n1,108,186\n2,108,71\n3,71,155\n",
    "fires.csv": fires(),
    "mission.csv": table("lon,lat", WAYPOINTS),
    "mission.gpx": track(),
    "new.csv": soil(),
    "nodes.csv": "id,lon,lat\n108,0,0\n186,0.001,0\n71,0,0.001\n155,0.001,0.001\n",
    "other-worlds.csv": fires(),
    "pole.tif": grid(np.zeros((40, 40)), -25_600, -25_600, 1280),
    "real.csv": table("road,closed", zip(ROADS, fires().split()[1].split(","), strict=True)),
    "reef.csv": reef(),
    "roads.csv": "id,from,to\n1,108,186\n2,108,71\n3,71,155\n",
    "soil.csv": soil(),
    "stations.csv": table("x,y,oxygen", [(500 * x, 500 * y, 2 + x) for x, y in SQUARE]),
    "worlds.csv": fires(),
}
SYSTEMS = {"bay.tif": ["-a_srs", "EPSG:26910"]}


def supply(text, folder):
    """Makes those that the text names and the folder lacks."""
    for name in FILES.keys() & re.findall(r"[\w-]+\.\w+", text):
        path = folder / name
        if path.exists():
            continue
        if path.suffix == ".tif":
            source = path.with_suffix(".grid")
            source.write_text(FILES[name])
            subprocess.run(
                ["gdal_translate", *SYSTEMS.get(name, []), "-q", source, path], check=True
            )
        else:
            path.write_text(FILES[name])
