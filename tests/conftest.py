import os
import signal
from pathlib import Path

import pytest

import toolkit as tk
from tests.builders import BUILDERS
from tests.graphs import parse


def pytest_configure():
    # A job in the background starts with Ctrl-C ignored, and the tests of Ctrl-C would never end.
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(params=BUILDERS)
def build(request):
    """Makes a `Graph` from a `Case` or from shorthand, by way of each backend in turn."""

    def through_backend(case, directed=False):
        case = parse(case, directed) if isinstance(case, str) else case
        native, options = BUILDERS[request.param](*case)
        return tk.as_graph(native, weight=case.weighted, **options)

    return through_backend


@pytest.fixture(scope="session")
def public():
    """The folder that holds the public graphs (`data/`) and sample files (`formats/`)."""
    if not os.environ.get("TOOLKIT_DATA"):
        pytest.skip("TOOLKIT_DATA does not name the folder of public data")
    return Path(os.environ["TOOLKIT_DATA"]).resolve()
