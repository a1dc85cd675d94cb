"""Races `probdp solve` on files, on one thread, in CPU seconds.

Usage: files.py PROBDP WORK_FOLDER storm MODELS_FOLDER    the queries of queries.json, against Storm
       files.py PROBDP WORK_FOLDER dense                  a dense chain in CSV, against NumPy
"""

import json
import multiprocessing
import os
import signal
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

RUNS = 3
# A method of Storm's that has not done all its runs by then is left out.
STORM_SECONDS = 25
# Storm works to 1e-9, and the file holds rounded chances.
AGREEMENT = 1e-8
# Below this share of the time to load, a difference of two runs is noise.
LEAST_SHARE_OF_LOAD = 0.1


@dataclass(order=True)
class Timed:
    seconds: float
    value: float


def best_of(work: Callable[[], float]) -> Timed:
    def once() -> Timed:
        before = time.process_time()
        value = work()
        return Timed(time.process_time() - before, value)

    return min(once() for _ in range(RUNS))


def solve(probdp: str, words: list[str]) -> tuple[float, dict[str, str]]:
    """The least time of some runs, and each line of the output by its first word."""
    times = []
    lines = []
    for _ in range(RUNS):
        command = [probdp, "solve", *words, "--threads", "1"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as child:
            lines = child.stdout.read().decode().splitlines() if child.stdout else []
            usage = os.wait4(child.pid, 0)[2]
        times.append(usage.ru_utime + usage.ru_stime)
    return min(times), {line.split()[0]: line.split(None, 1)[-1] for line in lines if line}


def build_query(query: dict[str, str], models: Path) -> tuple[Any, Any]:
    """Storm's model, and the property."""
    import stormpy

    def find(name: str) -> Path:
        found = next(models.rglob(name), None)
        return found or sys.exit(f"{models} holds no {name}; give the folder of the benchmark set")

    path, only = str(find(query["model"])), [query["property"]]
    if "properties" in query:
        program = stormpy.parse_prism_program(path, prism_compatibility=True)
        text = find(query["properties"]).read_text()
        asked = stormpy.parse_properties(text, program, property_filter=only)
    else:
        program, asked = stormpy.parse_jani_model(path, property_filter=only)
    if "constants" in query:
        program, asked = stormpy.instantiate_constants(program, query["constants"], asked)
    return stormpy.build_model(program, asked), asked[0]


def export(model: Any, asked: Any, drn: Path) -> None:
    """With labels for where the property's runs end: `wanted`, and for an until, `avoided`."""
    import stormpy

    def holds(formula: Any) -> Any:
        return stormpy.model_checking(model, formula).get_truth_values_vector()

    runs = asked.get_raw_formula().subformula
    is_until = hasattr(runs, "right_subformula")
    labels = {"wanted": holds(runs.right_subformula if is_until else runs.subformula)}
    if is_until:
        labels["avoided"] = ~holds(runs.left_subformula)
    for name, states in labels.items():
        model.labeling.add_label(name)
        model.labeling.set_states(name, states)
    options = stormpy.io.DirectEncodingExporterOptions()
    options.allow_placeholders = False
    options.output_precision = 17
    stormpy.io.export_to_drn(model, str(drn), options=options)


def time_storm(model: Any, asked: Any, optimistic: bool, results: Connection) -> None:
    import stormpy

    environment = stormpy.environments.sound()
    solver = environment.solver()
    for method in (solver.min_max(), solver.native()):
        method.precision = stormpy.Rational("1/1000000000")
    if optimistic:
        solver.set_linear_equation_solver_type(stormpy.environments.EquationSolverType.NATIVE)
        solver.min_max().method = stormpy.environments.MinMaxMethod.OPTIMISTIC_VALUE_ITERATION

    def check() -> float:
        found = stormpy.model_checking(
            model, asked, only_initial_states=True, environment=environment
        )
        return float(found.get_value(model.initial_states[0]))

    signal.alarm(STORM_SECONDS)
    results.send(best_of(check))


def quicker_storm(model: Any, asked: Any) -> Timed:
    """Of its two sound methods. Each has a process of its own, which an alarm can end."""
    receiver, sender = multiprocessing.Pipe(duplex=False)
    finished: list[Timed] = []
    for optimistic in (False, True):
        child = multiprocessing.get_context("fork").Process(
            target=time_storm, args=(model, asked, optimistic, sender)
        )
        child.start()
        child.join()
        if receiver.poll():
            finished.append(receiver.recv())
    return min(finished) if finished else sys.exit("neither of Storm's methods finished")


def race_storm(probdp: str, work: Path, models: Path) -> bool:
    print("| Query | States | Storm | probdp | Ratio |\n|---|---|---|---|---|")
    drn = work / "query.drn"
    ratios = []
    all_agree = True
    for query in json.loads(Path(__file__).with_name("queries.json").read_text()):
        model, asked = build_query(query, models)
        theirs = quicker_storm(model, asked)
        export(model, asked, drn)
        flags = query["flags"].split()
        posed = [str(drn), "--target", "wanted"]
        load = solve(probdp, [*posed, "--steps", "0", *{"--min", "--max"}.intersection(flags)])[0]
        whole, output = solve(probdp, [*posed, *flags])
        ours = max(whole - load, LEAST_SHARE_OF_LOAD * load)
        agrees = abs(float(output.get("value", "nan")) - theirs.value) <= AGREEMENT * theirs.value
        all_agree = all_agree and agrees
        ratios.append(theirs.seconds / ours)
        print(
            f"| {query['name']} | {model.nr_states:,} | {theirs.seconds:.2g} s | {ours:.2g} s |"
            f" {ratios[-1]:.2g}x |{'' if agrees else ' THE ANSWERS DIFFER'}",
            flush=True,
        )
    print(f"\nGeometric mean {statistics.geometric_mean(ratios):.2g}x, worst {min(ratios):.2g}x.")
    return all_agree


def race_dense(probdp: str, work: Path) -> bool:
    """The long run of 2000 states, with the time to read the file."""
    import numpy as np

    size = 2000
    path = work / "dense.csv"
    counts = np.random.default_rng(1).integers(1, 100, (size, size))
    np.savetxt(path, counts / counts.sum(axis=1, keepdims=True), fmt="%.17g", delimiter=",")

    def first_share() -> float:
        balance = np.loadtxt(path, delimiter=",").T - np.eye(size)
        balance[-1] = 1
        return float(np.linalg.solve(balance, np.eye(size)[-1])[0])

    theirs = best_of(first_share)
    ours, output = solve(probdp, [str(path), "--stationary"])
    print(f"NumPy {theirs.seconds:.2g} s, probdp {ours:.2g} s: {theirs.seconds / ours:.2g}x")
    return abs(float(output.get("0", "nan")) - theirs.value) <= AGREEMENT * theirs.value


if __name__ == "__main__":
    command, folder, race = sys.argv[1], Path(sys.argv[2]), sys.argv[3]
    if race == "storm" and len(sys.argv) < 5:
        sys.exit("give the folder that holds the benchmark set's models")
    if race == "storm":
        sys.exit(not race_storm(command, folder, Path(sys.argv[4])))
    sys.exit(not race_dense(command, folder))
