"""Query-driven adaptive sampling: plans where to measure next to settle a question."""

from sonde import estimators
from sonde._core import InputError
from sonde._core import version as __version__
from sonde.acygp import AcyGP
from sonde.results import Results
from sonde.study import StudyWarning, run, score

__all__ = [
    "AcyGP",
    "InputError",
    "Results",
    "StudyWarning",
    "__version__",
    "estimators",
    "run",
    "score",
]
