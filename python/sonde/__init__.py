"""Query-driven adaptive sampling: plans where to measure next to settle a question."""

from sonde import estimators
from sonde._core import InputError
from sonde._core import version as __version__
from sonde.acygp import AcyGP
from sonde.arrays import Sites, Worlds
from sonde.extend import planner, query_function, worlds
from sonde.mission import Advice, Mission
from sonde.results import Results
from sonde.situation import Move, Reading, Situation
from sonde.study import StudyWarning, run, score

__all__ = [
    "AcyGP",
    "Advice",
    "InputError",
    "Mission",
    "Move",
    "Reading",
    "Results",
    "Sites",
    "Situation",
    "StudyWarning",
    "Worlds",
    "__version__",
    "estimators",
    "planner",
    "query_function",
    "run",
    "score",
    "worlds",
]
