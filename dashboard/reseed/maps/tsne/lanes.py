"""Sixteen float32 numbers that a numba kernel adds, multiplies and divides as one.

A kernel written with lanes reads like the plain formula and is certain to be vectorised. LLVM
splits the sixteen into whatever the processor has (AVX-512, AVX2, SSE2 or NEON), so nothing here
depends on an instruction set. These functions work only inside kernels, and check no bounds.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, overload, register_model

WIDTH = 16
_VECTOR = ir.VectorType(ir.FloatType(), WIDTH)
_INDEX = ir.IntType(32)
_HALVES = [[lane for lane in range(WIDTH) if lane // 2 % 2 == half] for half in (0, 1)]
_primitive: Callable[[Callable[..., Any]], Any] = intrinsic


class _Lanes(types.Type):
    def __init__(self) -> None:
        super().__init__(name="Lanes")


_LANES = _Lanes()
register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _is_row(array: Any, dtype: Any) -> bool:
    return isinstance(array, types.Array) and (array.dtype, array.ndim, array.layout) == (dtype, 1, "C")


def _address(context: Any, builder: Any, kind: Any, array: Any, offset: Any) -> Any:
    return builder.gep(context.make_array(kind)(context, builder, array).data, [offset])


def _spread(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    if kind == _LANES:
        return value
    single = builder.insert_element(
        _VECTOR(None), context.cast(builder, value, kind, types.float32), _INDEX(0)
    )
    return builder.shuffle_vector(single, single, ir.VectorType(_INDEX, WIDTH)(None))


@_primitive
def zeros(_: Any) -> Any:
    """`zeros()`: sixteen zeros."""
    return _LANES(), lambda *_: _VECTOR(None)


@_primitive
def load(_: Any, array: Any, start: Any) -> Any:
    """`load(array, start)`: `array[start : start + 16]`."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first = _address(context, builder, array, *args)
        return builder.load(builder.bitcast(first, _VECTOR.as_pointer()), align=4)

    return (_LANES(array, types.intp), build) if _is_row(array, types.float32) else None


@_primitive
def store(_: Any, array: Any, start: Any, lanes: Any) -> Any:
    """`store(array, start, lanes)`: `array[start : start + 16] = lanes`."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first = _address(context, builder, array, *args[:2])
        builder.store(args[2], builder.bitcast(first, _VECTOR.as_pointer()), align=4)

    return (types.void(array, types.intp, _LANES), build) if _is_row(array, types.float32) else None


@_primitive
def gather(_: Any, array: Any, indices: Any, start: Any) -> Any:
    """`gather(array, indices, start)`: `array[indices[start : start + 16]]`."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first, result = _address(context, builder, indices, *args[1:]), _VECTOR(None)
        for lane in map(_INDEX, range(WIDTH)):
            index = builder.zext(builder.load(builder.gep(first, [lane])), context.get_value_type(types.intp))
            value = builder.load(_address(context, builder, array, args[0], index))
            result = builder.insert_element(result, value, lane)
        return result

    fits = _is_row(array, types.float32) and _is_row(indices, types.uint32)
    return (_LANES(array, indices, types.intp), build) if fits else None


@_primitive
def gather_pairs(_: Any, pairs: Any, indices: Any, start: Any) -> Any:
    """`gather_pairs(pairs, indices, start)`: `gather` from `pairs[0::2]` and from `pairs[1::2]`.

    Each pair is read as one 64-bit word, which halves the loads.
    """
    result = types.UniTuple(_LANES, 2)

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        word = ir.DoubleType()
        words = builder.bitcast(_address(context, builder, pairs, args[0], _INDEX(0)), word.as_pointer())
        first, halves = _address(context, builder, indices, *args[1:]), []
        # With lanes 0, 1, 4, 5, ... in one half and 2, 3, 6, 7, ... in the other, one shuffle sorts them.
        for lanes in _HALVES:
            half = ir.VectorType(word, WIDTH // 2)(None)
            for place, lane in enumerate(lanes):
                index = builder.zext(builder.load(builder.gep(first, [_INDEX(lane)])), ir.IntType(64))
                value = builder.load(builder.gep(words, [index]), align=4)
                half = builder.insert_element(half, value, _INDEX(place))
            halves.append(builder.bitcast(half, _VECTOR))
        places = [2 * (_HALVES[0] + _HALVES[1]).index(lane) for lane in range(WIDTH)]
        masks = (ir.VectorType(_INDEX, WIDTH)([place + axis for place in places]) for axis in (0, 1))
        return context.make_tuple(builder, result, [builder.shuffle_vector(*halves, mask) for mask in masks])

    fits = _is_row(pairs, types.float32) and _is_row(indices, types.uint32)
    return (result(pairs, indices, types.intp), build) if fits else None


def _define(operators: tuple[Any, ...], instruction: str) -> None:
    """Let an operator join lanes with lanes, or with one number on either side."""

    @_primitive
    def apply(_: Any, left: Any, right: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            both = (_spread(context, builder, *pair) for pair in zip(args, signature.args, strict=True))
            return getattr(builder, instruction)(*both, flags=("contract",))

        return _LANES(left, right), build

    for name in operators:
        overload(name)(
            lambda left, right: (lambda left, right: apply(left, right)) if _LANES in (left, right) else None
        )


_define((operator.add, operator.iadd), "fadd")
_define((operator.sub,), "fsub")
_define((operator.mul,), "fmul")
_define((operator.truediv,), "fdiv")
