"""How Reseed compiles its numba kernels."""

import contextlib
import glob
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import caching, decorators, dispatcher, typeinfer

F = TypeVar("F", bound=Callable[..., Any])

# No `parallel=True` anywhere: threads take whole tasks, so a result cannot depend on their number,
# and numba's workqueue layer, which aborts the process when entered twice, is never started.
_OPTIONS: dict[str, Any] = {"nogil": True, "fastmath": True, "error_model": "numpy", "no_cfunc_wrapper": True}


class _ForgivingCache(caching.FunctionCache):
    """numba's own cache fails the call when the disk is full or an entry is damaged."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)
        except Exception:  # unpickling can raise anything
            self._forget()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        try:
            if self.is_empty():  # or, until the code is written, the new index would name an older version's
                index = Path(self._cache_file._index_path)
                for old in index.parent.glob(f"{glob.escape(index.stem)}.*.nbc"):
                    old.unlink(missing_ok=True)
            super().save_overload(sig, data)
        except Exception:
            self._forget()  # the index is written first, and may now name an older version's code

    def is_empty(self) -> bool:
        """Whether it has nothing from this source file and this numba."""
        try:
            return not self._cache_file._load_index()
        except Exception:
            return True

    def _forget(self) -> None:
        with contextlib.suppress(OSError):
            Path(self._cache_file._index_path).unlink()


def _cache_for(function: Callable[..., Any]) -> Any:
    try:
        return _ForgivingCache(function)
    except RuntimeError:  # numba found no folder that it can write to
        return caching.NullCache()


def kernel(function: F) -> F:
    """Compile on first call, without the GIL, and keep the machine code on disk where possible.

    Fast math lets loops vectorise, and assumes that no value is NaN or infinite.
    """
    compiled = numba.njit(**_OPTIONS)(function)
    compiled._cache = _cache_for(function)  # what `cache=True` does, with numba's own kind
    return cast(F, compiled)


def is_unsaved(compiled: Any) -> bool:
    """Whether a kernel's code could be kept on disk, and is neither there nor in memory."""
    cache = getattr(compiled, "_cache", None)
    return isinstance(cache, _ForgivingCache) and not compiled.signatures and cache.is_empty()


def forgive_all_caches() -> None:
    """Do the same for libraries imported later. This changes numba, so it is for our own processes only."""
    dispatcher.FunctionCache = _cache_for  # type: ignore[attr-defined]


def compile_on_demand() -> None:
    """Let the functions of libraries imported later compile when they are first used, and not on import.

    UMAP's first fit then takes 41 s of processor time and not 108, which pays for patching numba. Each
    function gets just the signatures that it declares, so its code is the same. For our own processes only.
    """
    eager = decorators._jit  # type: ignore[attr-defined]

    def lazy(signatures: Any, *arguments: Any, **options: Any) -> Any:
        plain = eager(None, *arguments, **options)
        return plain if signatures is None else lambda function: _defer(plain(function), signatures)

    decorators._jit = lazy  # type: ignore[attr-defined]


def _defer(compiled: Any, signatures: list[Any]) -> Any:
    if not hasattr(compiled, "py_func"):  # NUMBA_DISABLE_JIT
        return compiled

    def declare() -> Any:
        if vars(compiled).pop("get_call_template", None):
            del compiled._compile_for_args
            with typeinfer.register_dispatcher(compiled):
                for signature in signatures:
                    compiled.compile(signature)
            compiled.disable_compile()
        return compiled

    # The first is how a call from Python gets its code, and the second how another function's does.
    compiled._compile_for_args = lambda *arguments, **named: declare()
    compiled.get_call_template = lambda arguments, named: declare().get_call_template(arguments, named)
    return compiled
