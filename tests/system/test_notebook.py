"""The example notebook and `show`, in a real kernel."""

import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

pytestmark = pytest.mark.slow

EXAMPLE = Path(__file__).parents[2] / "docs" / "example.ipynb"


def executed(notebook, folder):
    NotebookClient(notebook, timeout=900, resources={"metadata": {"path": folder}}).execute()
    return {cell.id: cell.get("outputs") for cell in notebook.cells}


def test_the_example_stores_no_outputs_and_runs(tmp_path):
    notebook = nbformat.read(EXAMPLE, 4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    outputs = executed(notebook, tmp_path)
    for name in ("audit", "foreign"):
        assert re.search(r"[1-9]\d* distinct", outputs[name][-1].data["text/html"])
    assert re.search(r"[1-9]\d* of \d+ clumps can be trusted", outputs["foreign"][-1].data["text/html"])
    assert all("image/png" in outputs[name][-1].data for name in ("plot", "grid"))
    [frame] = outputs["show"]
    assert '<iframe src="http://127.0.0.1:' in frame.data["text/html"]
    assert outputs["selection"][0].text.startswith("['")


def test_on_jupyterhub_the_frame_goes_through_the_proxy_and_closing_removes_it(tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTERHUB_SERVICE_PREFIX", "/user/ann%40uni.edu/")
    sources = ["import reseed; reseed.show('noise');", "with reseed.show('noise'): pass"]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source) for source in sources])
    [proxied], [closed] = executed(notebook, tmp_path).values()
    assert re.search(r'src="/user/ann%40uni.edu/proxy/\d+/\?join=', proxied.data["text/html"])
    assert closed.data == {"text/plain": "This Reseed dashboard was closed."}
