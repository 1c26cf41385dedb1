"""Libraries are imported when first needed, which can be on two threads at once."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import reseed

BEFORE_ANY_THREAD = {"cli/serve.py", "web/server/process.py", "maps/umap_process.py"}
ON_A_WORKER = {"maps/remote.py"}  # which may have no Reseed, and so no lock
FIRST_MAPS = """
import sys, threading, numpy as np
from concurrent.futures import ThreadPoolExecutor
from reseed.maps.neighbors import exact_neighbors
from reseed.maps.pca import principal_components
from reseed.maps.tsne.affinity import joint_probabilities

def linger(event, details):  # just inside scikit-learn, so that the second thread can come to it
    if event == "import" and details[0].startswith("sklearn._") and not entered.is_set():
        entered.set()
        threading.Event().wait(1)

points, entered = np.random.default_rng(0).random((40, 5), "f4"), threading.Event()
neighbors = exact_neighbors(points, 15)
sys.addaudithook(linger)
with ThreadPoolExecutor(1) as pool:
    pca = pool.submit(principal_components, points, 2)
    assert entered.wait(60)
    print(joint_probabilities(neighbors, 5, 1, lambda: None).shape, pca.result().layout.shape)
"""


def unguarded(node, in_function=False):
    if isinstance(node, ast.With) and ast.unparse(node.items[0]) == "IMPORTING":
        return
    if in_function and isinstance(node, ast.Import | ast.ImportFrom):
        yield ast.unparse(node)
    for child in ast.iter_child_nodes(node):
        yield from unguarded(child, in_function or isinstance(node, ast.FunctionDef))


def test_every_late_import_takes_the_lock():
    root = Path(reseed.__file__).parent
    files = {path.relative_to(root).as_posix(): path for path in root.rglob("*.py")}
    found = {name for name, path in files.items() if any(unguarded(ast.parse(path.read_bytes())))}
    assert found == BEFORE_ANY_THREAD | ON_A_WORKER


@pytest.mark.slow
def test_importing_for_pca_and_tsne_at_once_works():
    assert (
        subprocess.check_output([sys.executable, "-c", FIRST_MAPS], text=True).strip() == "(40, 40) (40, 2)"
    )
