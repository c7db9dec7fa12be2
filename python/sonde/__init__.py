"""Query-driven adaptive sampling: plans where to measure next to settle a question."""

from sonde._core import InputError
from sonde._core import version as __version__
from sonde.results import Results
from sonde.study import StudyWarning, run, score

__all__ = [
    "InputError",
    "Results",
    "StudyWarning",
    "__version__",
    "run",
    "score",
]
