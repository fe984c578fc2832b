"""SIMD vectors for kernels: a few floats as one value, held in one of the processor's registers.

numba vectorises only long loops, and those over latent states and split points are short. Each
function here writes LLVM code, and can be called only from a kernel. None checks a bound.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

#: The numbers in a vector of float32, and in one of float64.
LANES, DOUBLES = 16, 8
_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_intrinsic: Callable[[Callable[..., Any]], Any] = intrinsic


class _Lanes(types.Type):
    pass


@register_model(_Lanes)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)  # type: ignore[no-untyped-call]


_LANES = _Lanes("lanes")


def _address(
    context: Any, builder: Any, signature: Any, arguments: Any, kind: Any = _VECTOR
) -> Any:
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    return builder.bitcast(builder.gep(array.data, [arguments[1]]), kind.as_pointer())


def _shuffled(builder: Any, vector: Any, order: list[int]) -> Any:
    mask = ir.Constant(ir.VectorType(ir.IntType(32), len(order)), order)
    return builder.shuffle_vector(vector, vector, mask)


@_intrinsic
def load(typing: Any, array: Any, at: Any) -> Any:
    """The lanes of a contiguous float32 array from a flat index on."""

    def code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=4)

    return (_LANES(array, types.intp), code) if array.dtype == types.float32 else None


@_intrinsic
def store(typing: Any, array: Any, at: Any, value: Any) -> Any:
    """Write lanes into a contiguous float32 array."""

    def code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[2], _address(context, builder, signature, arguments), align=4)

    return (types.void(array, types.intp, _LANES), code) if array.dtype == types.float32 else None


@_intrinsic
def broadcast(typing: Any, number: Any) -> Any:
    """A number in every lane."""

    def code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        one = builder.insert_element(ir.Constant(_VECTOR, None), arguments[0], ir.IntType(32)(0))
        return _shuffled(builder, one, [0] * LANES)

    return _LANES(types.float32), code


@_intrinsic
def multiply(typing: Any, first: Any, second: Any) -> Any:
    """The product, lane by lane."""
    return _LANES(_LANES, _LANES), lambda _, builder, __, arguments: builder.fmul(*arguments)


@_intrinsic
def add(typing: Any, first: Any, second: Any) -> Any:
    """The sum, lane by lane."""
    return _LANES(_LANES, _LANES), lambda _, builder, __, arguments: builder.fadd(*arguments)


@_intrinsic
def fma(typing: Any, first: Any, second: Any, third: Any) -> Any:
    """``first * second + third``, lane by lane."""

    def code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        shape, name = ir.FunctionType(_VECTOR, [_VECTOR] * 3), f"llvm.fmuladd.v{LANES}f32"
        return builder.call(cgutils.get_or_insert_function(builder.module, shape, name), arguments)

    return _LANES(_LANES, _LANES, _LANES), code


def _folded(builder: Any, vector: Any, combine: Callable[[Any, Any], Any]) -> Any:
    """All the lanes combined into one number, by halving the vector again and again."""
    width = vector.type.count // 2
    while width:
        low = _shuffled(builder, vector, list(range(width)))
        high = _shuffled(builder, vector, list(range(width, 2 * width)))
        vector, width = combine(low, high), width // 2
    return builder.extract_element(vector, ir.IntType(32)(0))


@_intrinsic
def dot(typing: Any, first: Any, at: Any, second: Any, other: Any, best: Any) -> Any:
    """The sum of ``DOUBLES`` products of two float64 arrays from two indices on, or the best."""

    def code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = ir.VectorType(ir.DoubleType(), DOUBLES)
        places = (_address(context, builder, signature, arguments[n:], kind) for n in (0, 2))
        both = builder.fmul(*(builder.load(place, align=8) for place in places))

        def greater(a: Any, b: Any) -> Any:
            return builder.select(builder.fcmp_ordered(">", a, b), a, b)

        folds = (_folded(builder, both, combine) for combine in (greater, builder.fadd))
        return builder.select(arguments[4], *folds)

    if first != second or first.dtype != types.float64:
        return None
    return types.float64(first, types.intp, second, types.intp, types.boolean), code


@_intrinsic
def total(typing: Any, value: Any) -> Any:
    """The sum of the lanes."""

    def code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _folded(builder, arguments[0], builder.fadd)

    return types.float32(_LANES), code
