import os
from pathlib import Path

import matplotlib
import matplotlib.pyplot
import pytest

matplotlib.use("agg")

ROOT = Path(__file__).parents[2]


@pytest.fixture
def command():
    """The path of the probdp command."""
    return os.environ.get("PROBDP_COMMAND", str(ROOT / "build" / "probdp"))


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    matplotlib.pyplot.close("all")
