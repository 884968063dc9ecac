"""The rules that docs/book.md gives for notebooks."""

import ast
import dis
import pkgutil
import re
import runpy
from importlib import import_module
from itertools import pairwise
from pathlib import Path
from types import CodeType, ModuleType

import nbformat
import pytest
from IPython.core.inputtransformer2 import TransformerManager

EXTENSION = runpy.run_path(str(Path(__file__).parents[2] / "book/_ext/cell_tags.py"))
HIDDEN = {"guard", "hide-input", "remove-input"}
COLLAPSED = {"guard", *EXTENSION["FOLDS"]}
# One capital, as in X or A0, is a matrix that a reader's own code may well rebind.
CONSTANT = re.compile(r"[A-Z]{2}[A-Z0-9_]*|[A-Z]_[A-Z0-9_]+")
MYST = re.compile(r"^\s*(`{3,}|:{3,})\{|\{[\w:-]+\}`|^\(.+\)=$", re.MULTILINE)


def cells_of(path, kind=None):
    cells = nbformat.read(path, as_version=4).cells
    return [cell for cell in cells if kind in (None, cell.cell_type)]


def tags(cell):
    return set(cell.metadata.get("tags", []))


def syntax(cell):
    code = cell.source if cell.cell_type == "code" else ""
    return ast.parse(TransformerManager().transform_cell(code))


def slider_call(cell):
    """The call of Slider that ends this cell, if one does."""
    match syntax(cell).body[-1:]:
        case [ast.Expr(ast.Call(ast.Name("Slider")) as call)]:
            return call
    return None


def test_no_output_is_stored(notebook_path):
    for cell in cells_of(notebook_path, "code"):
        assert (cell.outputs, cell.execution_count) == ([], None), cell.source
    assert "widgets" not in nbformat.read(notebook_path, as_version=4).metadata


def test_the_markdown_is_plain(notebook_path):
    assert cells_of(notebook_path, "raw") == []
    for cell in cells_of(notebook_path, "markdown"):
        assert not MYST.search(cell.source), cell.source


def test_tags_are_known_and_well_placed(notebook_path):
    for cell in cells_of(notebook_path):
        assert tags(cell) <= set(EXTENSION["TAGS"]), cell.source
        if tags(cell) & COLLAPSED:
            assert cell.metadata.get("jupyter", {}).get("source_hidden"), cell.source
        if cell.cell_type == "markdown" and tags(cell):
            # A heading starts a section, which would cut the box in two.
            prose = re.sub(r"```.*?```", "", cell.source, flags=re.DOTALL)
            assert not re.search(r"^#+ ", prose, re.MULTILINE), cell.source


def test_code_on_view_is_short(notebook_path):
    for cell in cells_of(notebook_path, "code"):
        # A whole method, or its starter, must fit in one cell to go in the page's box.
        longest = 30 if "runnable" in tags(cell) or "watch(" in cell.source else 15
        assert tags(cell) & HIDDEN or len(cell.source.splitlines()) <= longest, cell.source


def test_each_figure_has_a_caption(notebook_path):
    cells = [cell for cell in cells_of(notebook_path) if "guard" not in tags(cell)]
    for cell, following in pairwise([*cells, nbformat.v4.new_markdown_cell()]):
        # A figure without alt text fails the tests of the built page.
        if slider_call(cell) or "image" in cell.metadata.get("mystnb", {}):
            assert "caption" in tags(following), cell.source
            assert following.source.startswith("**Figure"), following.source


def test_a_chapter_has_three_exercises_and_each_a_solution(chapter_path):
    solved = {}
    for cell in cells_of(chapter_path):
        if "exercise" in tags(cell) and cell.source.startswith("**Exercise"):
            exercise = cell.source
            solved[exercise] = False
        elif "solution" in tags(cell):
            solved[exercise] = True
    assert len(solved) >= 3
    assert [exercise for exercise in solved if not solved[exercise]] == []


def test_a_chapter_ends_with_summary_exercises_and_notes(chapter_path):
    prose = "\n".join(cell.source for cell in cells_of(chapter_path, "markdown"))
    assert re.findall(r"^## (.+)", prose, re.MULTILINE)[-3:] == [
        "Summary",
        "Exercises",
        "Notes",
    ]
    assert cells_of(chapter_path)[-1].source.startswith("## Notes\n"), "Notes is one cell"


@pytest.mark.parametrize("word", ["Exercise", "Figure"])
def test_numbers_run_in_order(numbered_path, word):
    text = "\n".join(cell.source for cell in cells_of(numbered_path) if tags(cell))
    numbers = re.findall(rf"^\*\*{word} (\w+\.\d+)", text, re.MULTILINE)
    chapter = numbered_path.stem.split("-")[0].lstrip("0").upper()
    assert numbers == [f"{chapter}.{i + 1}" for i in range(len(numbers))]


def names(code, operation):
    """The names that compiled code, or code nested in it, loads or stores."""
    found = {step.argval for step in dis.get_instructions(code) if step.opname == operation}
    inner = [constant for constant in code.co_consts if isinstance(constant, CodeType)]
    return found.union(*(names(each, operation) for each in inner))


def compiled(node):
    return compile(ast.unparse(node), "cell", "exec")


def drawing_reads(statement, functions):
    """The globals that this statement's sliders look up each time that they draw."""
    waiting = [
        compiled([*node.args, *(each.value for each in node.keywords)][0])
        for node in ast.walk(statement)
        if isinstance(node, ast.Call) and getattr(node.func, "id", None) == "Slider"
    ]
    reads, seen = set(), set()
    while waiting:
        code = waiting.pop()
        reads |= names(code, "LOAD_GLOBAL")
        # A default argument or a partial binds a function's name, but not what it reads.
        called = (reads | names(code, "LOAD_NAME")) & (functions.keys() - seen)
        waiting += [functions[name] for name in called]
        seen |= called
    return reads


def slider_faults(cells):
    """The data that sliders read as globals, and the other names that change under them."""
    functions, data, in_use = {}, set(), set()
    data_read, rebound = set(), set()
    for statement in (each for cell in cells for each in syntax(cell).body):
        bound = names(compiled(statement), "STORE_NAME")
        if isinstance(statement, ast.Import | ast.ImportFrom):
            data -= bound
            continue
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            bound = {statement.name}
            functions[statement.name] = compiled(statement)
            data -= bound
        else:
            data |= {name for name in bound if not CONSTANT.fullmatch(name)}
        rebound |= bound & in_use
        reads = drawing_reads(statement, functions)
        data_read |= reads & data
        in_use |= reads - data
    return data_read, rebound


def test_a_slider_depends_on_nothing_that_may_be_rebound(notebook_path):
    """Live, a slider draws after every cell has run, the reader's own answers included."""
    data_read, rebound = slider_faults(cells_of(notebook_path, "code"))
    assert not data_read, f"bind {data_read} when the slider is made"
    assert not rebound, f"a later cell rebinds {rebound}, which a slider uses"


@pytest.mark.parametrize(
    ("code", "data_read", "rebound"),
    [
        ("def draw(ax): run\nSlider(draw)", {"run"}, set()),
        ("def draw(ax): X\nSlider(draw)", {"X"}, set()),
        ("def draw(ax): leaky()\nSlider(draw)", {"run"}, set()),
        ("def draw(ax, f=leaky): f()\nSlider(draw)", {"run"}, set()),
        ("Slider(partial(leaky, 1))", {"run"}, set()),
        ("shown = Slider(draw=lambda ax: [run for _ in ax])", {"run"}, set()),
        ("def draw(ax): SIZES\nSlider(draw)\nSIZES = 2", set(), {"SIZES"}),
        ("def draw(ax): tidy()\nSlider(draw)\ndef tidy(): 2", set(), {"tidy"}),
        ("def draw(ax): np\nSlider(draw)\nfor np in SIZES: 2", set(), {"np"}),
        ("def draw(ax, run=run): tidy(run, np, SIZES)\nSlider(draw)", set(), set()),
        ("Slider(partial(tidy, run))\nrun = tidy = 2", set(), set()),
    ],
)
def test_the_rule_for_sliders_tells_safe_from_unsafe(code, data_read, rebound):
    start = "import numpy as np\nrun = X = SIZES = 1\ndef leaky(): run\ndef tidy(): 1"
    cells = [nbformat.v4.new_code_cell(source) for source in (start, code)]
    assert slider_faults(cells) == (data_read, rebound)


def test_only_declared_names_of_the_package_are_used(notebook_path):
    """A name is stable if it is in `__all__`, and the book's own if it is in `__book__`."""
    nodes = [node for cell in cells_of(notebook_path) for node in ast.walk(syntax(cell))]
    modules, used = {}, []
    for node in nodes:
        if isinstance(node, ast.Import):
            assert not any(alias.name.startswith("alteach") for alias in node.names)
        if isinstance(node, ast.ImportFrom) and node.module.startswith("alteach"):
            for alias in node.names:
                found = pkgutil.resolve_name(f"{node.module}.{alias.name}")
                if isinstance(found, ModuleType):
                    modules[alias.asname or alias.name] = found
                else:
                    used.append((import_module(node.module), alias.name))
    for node in nodes:
        if isinstance(node, ast.Attribute):
            assert not re.match(r"_[^_]|trainer$", node.attr), node.attr
            if module := modules.get(getattr(node.value, "id", None)):
                used.append((module, node.attr))
    for module, name in used:
        declared = [*getattr(module, "__all__", ()), *getattr(module, "__book__", ())]
        assert name in declared, f"{module.__name__} does not declare {name}"
