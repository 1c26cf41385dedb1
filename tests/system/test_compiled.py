"""A kernel runs, and runs today's code, whatever has happened to numba's cache."""

import os
import platform
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs resource limits")

SCRIPT = """
import resource
from reseed._util.compiled import kernel

@kernel
def answer(x):
    return x + {added}

resource.setrlimit(resource.RLIMIT_FSIZE, (int(input()),) * 2)
print(answer(1), sum(answer.stats.cache_hits.values()))
"""


def run(folder, added, most=10**9, **environment):
    """What the kernel returned, and whether it came from the cache."""
    script, text = folder / "script.py", SCRIPT.format(added=added)
    if not script.exists() or script.read_text() != text:
        script.write_text(text)
    environment = os.environ | {"NUMBA_CACHE_DIR": str(folder / "numba")} | environment
    done = subprocess.run(
        [sys.executable, script], input=str(most), env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return tuple(map(int, done.stdout.split()))


def test_a_full_disk_neither_fails_a_kernel_nor_brings_back_old_code(tmp_path):
    assert run(tmp_path, 1) == (2, 0)
    index, code = (next(tmp_path.glob(f"numba/*/*.{kind}")).stat().st_size for kind in ("nbi", "nbc"))
    assert run(tmp_path, 20, most=(index + code) // 2) == (21, 0)
    assert run(tmp_path, 20) == (21, 0)


def test_a_damaged_entry_is_compiled_and_saved_again(tmp_path):
    run(tmp_path, 1)
    next(tmp_path.glob("numba/*/*.nbi")).write_bytes(b"")
    assert run(tmp_path, 1) == (2, 0)
    assert run(tmp_path, 1) == (2, 1)


def test_no_folder_need_be_writable(tmp_path):
    for name in ("numba", "__pycache__", "home"):
        (tmp_path / name).touch()
    assert run(tmp_path, 1, HOME=str(tmp_path / "home"), XDG_CACHE_HOME=str(tmp_path / "home")) == (2, 0)


def python(folder, script, **environment):
    (folder / "script.py").write_text(script)
    done = subprocess.run(
        [sys.executable, folder / "script.py"], env=os.environ | environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


ON_DEMAND = """
import numba
from reseed._util.compiled import compile_on_demand
compile_on_demand()

@numba.njit("f4(f4)")
def unused(x): return x

@numba.njit("f4(f4)")
def inner(x): return x

@numba.njit(["i4(f8)"])
def outer(x): return inner(x) - 2**24

print(len(inner.signatures), len(outer.signatures), outer(2**24 + 1))
print(*(",".join(map(str, one.signatures[0])) for one in (inner, outer)), len(unused.signatures))
"""


def test_declared_signatures_are_compiled_when_first_used_and_no_others(tmp_path):
    assert python(tmp_path, ON_DEMAND) == ["0", "0", "0", "float32", "float64", "0"]


@pytest.mark.skipif(platform.machine() not in ("x86_64", "AMD64"), reason="about x86 processors")
def test_the_kernels_are_right_without_avx(tmp_path):
    plain = {"NUMBA_CPU_NAME": "x86-64", "NUMBA_CPU_FEATURES": "+sse2", "NUMBA_CACHE_DIR": str(tmp_path)}
    tests = Path(__file__).parents[1] / "maps" / "test_forces.py"
    command = [sys.executable, "-m", "pytest", "-q", tests, "-k", "plain_sum or one_percent or momentum"]
    finished = subprocess.run(command, env=os.environ | plain, capture_output=True, text=True, check=False)
    assert finished.returncode == 0, finished.stdout
