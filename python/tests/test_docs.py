"""The manual's examples print what it says, its links hold, and the notebook runs."""

import doctest
import re

import nbclient
import nbformat
import pytest

from conftest import ROOT

# A recursion on the notebook's rules, written apart from it.
CHECK_OF_NOTEBOOK = """
import functools, itertools

def chance_of_winning(troll, to_hit, potions=2, forces=(1, 2)):
    @functools.cache
    def wins(troll, hero, potions):
        if troll <= 0 or hero <= 0:
            return float(troll <= 0)
        def struck(troll, hero, potions):
            return sum(wins(troll, hero - blow, potions) for blow in range(2, 8)) / 12
        def answered(troll, *rest):
            return 1 if troll <= 0 else wins(troll, *rest) / 2 + struck(troll, *rest)
        def swing(force):
            hit = sum(answered(troll - force * blow, hero, potions) for blow in range(2, 10)) / 8
            p = to_hit / force
            return (p * hit + (1 - p) * struck(troll, hero, potions)) / (1 - (1 - p) / 2)
        attack = max(map(swing, forces))
        healed = [min(hero + a + b + 2, 20) for a, b in itertools.product(range(1, 5), repeat=2)]
        return max(attack, potions and sum(answered(troll, h, potions - 1) for h in healed) / 16)
    return wins(troll, 20, potions)

assert abs(best.value - chance_of_winning(30, 0.65)) < 1e-12
assert abs(plain[-1] - chance_of_winning(80, 0.65, potions=0, forces=[1])) < 1e-12
assert abs(chance_of_winning(30, even) - 0.5) < 1e-5
"""


@pytest.mark.filterwarnings("ignore:the chances are counted from")
@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "docs/recipes.md"])
def test_a_page(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    names, runner = {}, doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
    blocks = re.findall(r"^```(python|pycon)\n(.*?)^```", (ROOT / page).read_text(), re.S | re.M)
    for kind, code in blocks:
        if kind == "python":
            exec(code, names)
        else:
            test = doctest.DocTestParser().get_doctest(code, names, page, page, 0)
            runner.run(test, clear_globs=False)
            names = test.globs
    assert runner.failures == 0 < runner.tries


def test_every_link_leads_somewhere():
    def anchors(page):
        headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

    for page in [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]:
        prose = re.sub(
            r"^```.*?^```|`[^`\n]*`|^    [^\n]*", "", page.read_text(), flags=re.S | re.M
        )
        for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / path if path else page
            assert target.exists(), (page, path)
            assert not anchor or anchor in anchors(target), (page, path, anchor)


def test_the_notebook():
    notebook = nbformat.read(ROOT / "examples" / "balance.ipynb", as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell(CHECK_OF_NOTEBOOK))
    nbclient.NotebookClient(notebook, timeout=300).execute()
    shown = [out.get("data", {}) for cell in notebook.cells for out in cell.get("outputs", [])]
    assert sum("image/png" in data for data in shown) == 2
    assert any("proven" in data.get("text/html", "") for data in shown)
