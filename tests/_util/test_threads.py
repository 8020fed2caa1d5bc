import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import networkx as nx
import numpy as np
import pytest

import toolkit as tk
from tests.graphs import Case
from toolkit._util import threads
from toolkit._util.caching import memo


@pytest.fixture(scope="module")
def case():
    graph, rng = nx.powerlaw_cluster_graph(3000, 6, 0.5, seed=0), np.random.default_rng(0)
    return Case(list(graph), [(u, v, rng.uniform(0.1, 2)) for u, v in graph.edges], False, True)


@pytest.fixture(autouse=True)
def _threads_for_all_work(monkeypatch):
    monkeypatch.setattr(threads, "THREADED_FROM", 0)
    yield
    tk.set_threads(None)


def analysis(g):
    return tk.brokers(g, sample=5).join(tk.clpa(g).to_series().rename("clpa"))


def python(code, **environment):
    done = subprocess.run(
        [sys.executable, "-c", code], env=os.environ | environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done


def test_results_are_identical_at_any_thread_count(case):
    results = []
    for count in (1, 2, 7):
        tk.set_threads(count)
        results.append(analysis(case.graph()))
    assert all(result.equals(results[0]) for result in results)


def test_calls_are_safe_from_threads(case):
    expected = analysis(case.graph())
    with ThreadPoolExecutor(4) as pool:
        assert all(result.equals(expected) for result in pool.map(analysis, [case.graph()] * 4))


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_calls_are_safe_after_a_fork(case):
    expected = analysis(case.graph())
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(analysis, [case.graph()]).get(timeout=120).equals(expected)


def test_an_interrupt_cancels_the_chunks_that_wait():
    started = []

    def task(item):
        started.append(item)
        if item == 0:
            raise KeyboardInterrupt
        threading.Event().wait(0.01)

    tk.set_threads(2)
    with pytest.raises(KeyboardInterrupt):
        threads.in_parallel(task, range(5000), steps=1)
    assert len(started) < 5000


def test_the_thread_count(monkeypatch):
    monkeypatch.setenv("TOOLKIT_THREADS", "3")
    assert tk.get_threads() == 3
    tk.set_threads(5)
    assert tk.get_threads() == 5
    with pytest.raises(tk.InputError, match="at least 1"):
        tk.set_threads(0)


def test_importing_loads_no_slow_library():
    loaded = set(python("import sys, toolkit.cli; print(*sys.modules)").stdout.split())
    assert not loaded & {
        "numba",
        "igraph",
        "leidenalg",
        "scipy",
        "matplotlib",
        "networkx",
        "narwhals",
        "duckdb",
    }


def test_only_the_first_process_compiles_and_it_says_so(tmp_path):
    code = "import toolkit as tk; tk.metrics.weak_ties({0: [1]}, [0, 1])"
    assert python(code, NUMBA_CACHE_DIR=str(tmp_path)).stderr.count("Compiling") == 1
    assert python(code, NUMBA_CACHE_DIR=str(tmp_path)).stderr == ""


def test_kernels_run_where_no_cache_can_be_written():
    code = (
        "import numba.core.caching as caching; caching.CacheImpl._locator_classes = [];"
        "import toolkit as tk; print(tk.metrics.weak_ties({0: [1]}, [0, 1]))"
    )
    assert python(code).stdout == "1\n"


def test_an_interrupt_during_compilation_arrives_after_it(tmp_path):
    code = """
import signal, numba, toolkit as tk
from numba.core import event

class Interrupt(event.Listener):
    def on_start(self, _):
        signal.raise_signal(signal.SIGINT)
    def on_end(self, _):
        pass

tk._kernels.pairs
with event.install_listener("numba:run_pass", Interrupt()):
    try:
        tk.metrics.weak_ties({0: [1]}, [0, 1])
    except KeyboardInterrupt:
        print(len(tk._kernels.pairs.split_links.signatures), signal.getsignal(signal.SIGINT).__name__)
"""
    assert python(code, NUMBA_CACHE_DIR=str(tmp_path)).stdout == "1 default_int_handler\n"


def test_an_interrupt_can_be_held_until_a_block_ends():
    steps = []

    def work():
        with threads.interrupts_held():
            signal.raise_signal(signal.SIGINT)
            steps.append("finished")

    with pytest.raises(KeyboardInterrupt):
        work()
    assert steps == ["finished"]
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_nested_work_stays_on_its_task_s_thread(monkeypatch):
    monkeypatch.setattr(threads, "_threads", 3)

    def outer(_):
        inner = threads.in_parallel(lambda _: threading.get_ident(), range(4), 1e9)
        return set(inner) == {threading.get_ident()} != {threading.main_thread().ident}

    assert threads.in_parallel(outer, range(3), 1e9) == [True] * 3
    assert tk.get_threads() == 3


def test_a_failure_stops_the_nested_work_of_other_tasks(monkeypatch):
    monkeypatch.setattr(threads, "_threads", 2)
    begun, steps = threading.Event(), []

    def step(i):
        begun.set()
        steps.append(i)
        time.sleep(0.01)

    def outer(i):
        if i == 0:
            begun.wait()
            raise KeyboardInterrupt
        threads.in_parallel(step, range(2000), 1e9)

    with pytest.raises(KeyboardInterrupt):
        threads.in_parallel(outer, range(2), 1e9)
    assert 0 < len(steps) < 2000


def test_threads_share_one_computation_of_a_memo(monkeypatch):
    monkeypatch.setattr(threads, "_threads", 4)
    slow = memo(lambda _: time.sleep(0.05) or object())
    owner = tk.as_graph({0: [1]})
    assert len(set(threads.in_parallel(lambda _: slow(owner), range(4), 1e9))) == 1
