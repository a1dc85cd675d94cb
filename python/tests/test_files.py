"""load() reads what the command does, and workbooks and arrays."""

import json
import pickle
import shutil
import subprocess
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import probdp
from support import Rerolls, Ruin

pytestmark = pytest.mark.filterwarnings("ignore::probdp.Note")

# In each, the first state reaches the last in 3 steps on average.
FILES = {
    "edges.csv": "from,to,p\na,a,1/2\na,b,50%\nb,c,1\n",
    "matrix.tsv": "\ta\tb\tc\na\t0.5\t0.5\t0\nb\t0\t0\t1\nc\t0\t0\t1\n",
    "bare.txt": "[0.5 0.5 0; 0 0 1; 0 0 1]",
    "nested.json": '{"a": {"a": 0.5, "b": 0.5}, "b": {"c": 1}}',
    "market.mtx": "%%MatrixMarket matrix coordinate real general\n3 3 3\n1 1 .5\n1 2 .5\n2 3 1\n",
    "prism.tra": "3 4\n0 0 0.5\n0 1 0.5\n1 2 1\n2 2 1\n",
}


@pytest.mark.parametrize("name", FILES)
def test_each_format_agrees_with_the_command(tmp_path, command, name):
    (path := tmp_path / name).write_text(FILES[name])
    chain = probdp.load(path)
    assert chain.expected_steps(chain.states[-1], exact=True).tolist() == [3, 1, 0]
    line = [command, "solve", path, "--target", str(chain.states[-1]), "--expect", "steps"]
    printed = subprocess.run([*line, "--exact", "--json"], capture_output=True, check=True).stdout
    assert json.loads(printed)["value"] == "3"


def test_the_options_of_reading(tmp_path):
    path = tmp_path / "données.txt"
    path.write_text("é é b\né b\n", encoding="latin-1")
    runs = probdp.load(path, sequences=True, encoding="latin-1")
    assert runs.expected_steps(exact=True)["é"] == Fraction(3, 2)
    path.write_text("from,to,count,reward\na,a,3,2\na,b,1,0\n")
    assert probdp.load(path, normalize=True).expected_reward(exact=True)["a"] == 6
    path.write_text("0.75 0\n0.25 1\n")
    assert probdp.load(str(path), by_columns=True).expected_steps().iloc[0] == 4


def test_labels_and_conditions_name_states(tmp_path):
    (tmp_path / "m.tra").write_text(FILES["prism.tra"])
    (tmp_path / "m.lab").write_text('0="init" 1="goal"\n1: 0\n2: 1\n')
    (tmp_path / "m.sta").write_text("(x)\n0:(5)\n1:(6)\n2:(7)\n")
    chain = probdp.load(tmp_path / "m.tra")
    assert chain.expected_steps("goal").tolist() == [3, 1, 0]
    assert chain.expected_steps("x>=6").tolist() == [2, 0, 0]
    assert probdp.pull(chain.model("goal", expect="steps")).value == 1


@pytest.mark.parametrize("suffix", [".csv", ".drn"])
def test_a_saved_model_loads(tmp_path, suffix):
    path = tmp_path / f"model{suffix}"
    probdp.save_model(Ruin(), path)
    assert probdp.pull(probdp.load(path).model("goal"), exact=True) == Ruin().truth(3)
    probdp.save_model(Rerolls(), path)
    assert probdp.load(path, reward="total").solve(exact=True).value == Fraction(14, 3)


def test_a_workbook(tmp_path):
    path, names = tmp_path / "book.xlsx", ["NA", "b"]
    with pd.ExcelWriter(path) as book:
        pd.DataFrame([[0.9, 0.1], [None, 1]], names, names).to_excel(book, sheet_name="matrix")
        edges = pd.DataFrame({"from": ["a", "a"], "to": ["a", "b"], "p": ["1/3", "2/3"]})
        edges.to_excel(book, sheet_name="list", index=False, startrow=2, startcol=1)
    with pytest.warns(probdp.Note, match="2 sheets"):
        assert probdp.load(path).expected_steps(exact=True)["NA"] == 10
    for sheet in ("list", 1):
        assert probdp.load(path, sheet=sheet).expected_steps()["a"] == 1.5
    with pytest.raises(probdp.Error, match="no sheet"):
        probdp.load(path, sheet="absent")


@pytest.mark.parametrize("cell", ["#DIV/0!", "=1/5"])
def test_a_cell_with_no_value_is_named(tmp_path, cell):
    path = tmp_path / "book.xlsx"
    pd.DataFrame([[9, 1], [cell, 4]], ["a", "b"], ["a", "b"]).to_excel(path)
    with pytest.raises(probdp.Error, match=f"cell B3 .* {cell}"):
        probdp.load(path, normalize=True)


def test_an_array(tmp_path):
    path, matrix = tmp_path / "array.npy", np.array([[0.75, 0.25], [0, 1]])
    np.save(path, matrix)
    assert probdp.load(path).expected_steps()[0] == 4
    np.save(path, [matrix, [[0.5, 0.5], [0, 1]]])
    assert probdp.load(path).solve(expect="steps", objective="minimize").value == 2
    np.save(path, np.array([[Fraction(1)]]))  # a pickle, which could run any code
    with pytest.raises(probdp.Error, match="array of numbers"):
        probdp.load(path)


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx", "a.npy", "a.json", "a.drn"])
@pytest.mark.parametrize(
    "content", [b"", b"PK\x03\x04", b"\x93NUMPY\x01\x00\x10\x00{'descr'", b"\0" * 99]
)
def test_a_broken_file_is_named(tmp_path, name, content):
    with pytest.raises(FileNotFoundError):
        probdp.load(tmp_path / name)
    (tmp_path / name).write_bytes(content)
    with pytest.raises(probdp.Error, match=name):
        probdp.load(tmp_path / name)


def test_a_pickled_chain_outlives_its_files(tmp_path):
    (path := tmp_path / "m.tra").write_text(FILES["prism.tra"])
    (tmp_path / "m.lab").write_text('0="init" 1="goal"\n0: 0\n2: 1\n')
    chain = probdp.load(path)
    stored = pickle.dumps(chain)
    shutil.rmtree(tmp_path)
    copied = pickle.loads(pickle.dumps(pickle.loads(stored)))
    assert copied.expected_steps("goal").tolist() == [3, 1, 0]
    with pytest.raises(pickle.PicklingError, match="load it again"):
        pickle.dumps(chain)
