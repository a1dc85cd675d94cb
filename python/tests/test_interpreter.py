"""How solves live in Python: exceptions, signals, threads, pickles and memory."""

import ast
import gc
import multiprocessing
import pickle
import signal
import subprocess
import sys
import threading
import traceback
import weakref
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import probdp
from support import Rerolls, Ruin, UntilSix, one_step


class Oops(Exception):
    pass


@pytest.mark.parametrize("member", ["start", "transitions", "absorbing", "payoff"])
@pytest.mark.parametrize("question", [probdp.pull, probdp.variance, probdp.verify, probdp.simulate])
@pytest.mark.parametrize("kind", [Oops, ValueError, StopIteration, MemoryError, KeyboardInterrupt])
def test_an_exception_arrives_unchanged(member, question, kind):
    model, raised = Ruin(), kind("mine")

    def broken(*arguments):
        raise raised

    setattr(model, member, broken)
    with pytest.raises(kind) as caught:
        question(model)
    assert caught.value is raised
    assert traceback.extract_tb(caught.tb)[-1].name == "broken"


def test_a_model_may_solve_another():
    outer = one_step(lambda next: next.uniform(1, 9), lambda n: probdp.pull(Ruin(n), exact=True))
    assert probdp.pull(outer, exact=True).value == sum(map(Ruin().truth, range(1, 10))) / 9


def long_solve(**options):
    """It would take days, with no Python to run."""
    counts = np.random.default_rng(0).integers(1, 1000, (300, 300))
    return probdp.Chain(counts, normalize=True).chance(0, steps=3000, exact=True, **options)


@pytest.mark.parametrize("solve", [long_solve, lambda: probdp.pull(Ruin(goal=-1))])
def test_ctrl_c_stops_a_solve(solve):
    # The timer is a thread, so it fires only if the solve lets go of the GIL.
    timer = threading.Timer(0.2, signal.raise_signal, [signal.SIGINT])
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            timer.start()
            solve()
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, before)
    assert probdp.pull(UntilSix(), exact=True).value == 21


def test_a_progress_function_can_cancel():
    seen = []
    with pytest.raises(probdp.Cancelled):
        long_solve(progress=lambda progress: seen.append(progress) or len(seen) < 3)
    assert [progress.steps for progress in seen] == [3000] * 3


def test_threads_solve_side_by_side():
    def solve(first):
        return probdp.pull(Ruin(first, 400), **[{"exact": True}, {"digits": 20 + first}][first % 2])

    with ThreadPoolExecutor(4) as pool:
        for first, found in enumerate(pool.map(solve, range(40))):
            assert found.lower <= Ruin(goal=400).truth(first) <= found.upper


@pytest.mark.parametrize("mode", [{}, {"exact": True}, {"digits": 30}, {"mod": 101}])
def test_results_pickle(mode):
    def copied(x):
        return pickle.loads(pickle.dumps(x))

    best = probdp.pull(Rerolls(), **mode)
    assert (repr(copied(best)), copied(best).policy()) == (repr(best), best.policy())
    for table in (best, probdp.push(Ruin(), **mode), probdp.expected_visits(Ruin(), **mode)):
        assert copied(copied(table)).table().equals(table.table())
    time = probdp.stopping_time(UntilSix(), **mode)
    assert repr(copied(time).chance(2)) == repr(time.chance(2))
    assert copied(time).at_least(500).value == pytest.approx(time.at_least(500).value, abs=0)
    unpicklable = one_step(lambda next: next.uniform(1, 3))
    assert copied(probdp.pull(unpicklable, **mode)).at(3) == 3
    assert copied(probdp.distribution_of(unpicklable, lambda s: s, **mode)).at_most(3).value == 1


def test_pickles_of_the_first_format_open():
    best, time, chain = pickle.loads((Path(__file__).parent / "format1.pickle").read_bytes())
    assert (best.value, best.action((2, 5))) == (Fraction(14, 3), "keep")
    assert best.action_value((2, 5), "roll").value == Fraction(17, 4)
    assert time.quantile(0.5) == 4
    assert chain.expected_steps()["a"] == 4


@pytest.mark.parametrize("method", ["fork", "spawn"])
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_processes_return_results(method):
    with ProcessPoolExecutor(2, multiprocessing.get_context(method)) as pool:
        results = list(pool.map(probdp.pull, map(Ruin, range(1, 5)), [True] * 4))
        with pytest.raises(probdp.Error, match="start"):
            pool.submit(probdp.pull, object()).result()
    assert [result.value for result in results] == [Ruin().truth(n) for n in range(1, 5)]


def test_a_model_that_keeps_its_result_is_freed():
    for question in (probdp.pull, probdp.push, probdp.stopping_time):
        model = Ruin()
        model.result = question(model)
        alive = weakref.ref(model)
        del model
        gc.collect()
        assert alive() is None


def in_fresh_python(code):
    line = [sys.executable, "-c", code]
    done = subprocess.run(line, cwd=Path(__file__).parent, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.split()


def test_nothing_leaks():
    code = """
import contextlib, gc, resource, sys, probdp, support
models = [support.Rerolls(2), support.Ruin(1, 3, 0.4), support.Ruin(1, 3, "2/5")]
modes = [{}, {"exact": True}, {"digits": 20}, {"mod": 101}]
def solve(count):
    for i in range(count):
        with contextlib.suppress(probdp.Error):  # the float, in exact modes
            probdp.pull(models[i % 3], **modes[i % 4]).values()
    gc.collect()
    print(sys.getallocatedblocks(), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
solve(2000)
solve(100_000)
"""
    blocks, kilobytes, later_blocks, later_kilobytes = map(int, in_fresh_python(code))
    assert later_blocks - blocks < 500
    assert later_kilobytes - kilobytes < 500


def test_only_numpy_is_imported():
    code = """
import sys, probdp, support
probdp.pull(support.Rerolls()).policy()
probdp.Chain([[0.5, 0.5], [0, 1]]).chance(1, start=0)
print(*{"pandas", "scipy", "matplotlib"} & set(sys.modules))
"""
    assert in_fresh_python(code) == []


def test_the_stub_matches_the_extension():
    def assert_matches(body, thing):
        names = {
            getattr(x, "name", None) or x.target.id
            for x in body
            if isinstance(x, ast.FunctionDef | ast.ClassDef | ast.AnnAssign)
        }
        assert {n for n in names if n[0] != "_"} == {n for n in vars(thing) if n[0] != "_"}

    stub = ast.parse((Path(probdp.__file__).parent / "_core.pyi").read_text())
    assert_matches(stub.body, probdp._core)
    for part in stub.body:
        if isinstance(part, ast.ClassDef) and part.name[0] != "_" and not part.bases:
            assert_matches(part.body, getattr(probdp._core, part.name))


def test_every_public_name_has_a_docstring():
    for name in probdp.__all__:
        thing = getattr(probdp, name)
        members = vars(thing).items() if isinstance(thing, type) else []
        methods = [x for key, x in members if key[0] != "_" and callable(x)]
        assert all(x.__doc__ for x in [thing, *methods]), name
