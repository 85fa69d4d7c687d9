"""Small matrix products and transposes that stay in the processor's registers.

A matrix is written `(array, starts)`: its row i begins at `starts[i]` of the flat array or, when
`starts` is a number, at `i * starts`. So scattered rows of a large table need no copying.
"""

from collections.abc import Callable
from itertools import product
from typing import Any

from llvmlite import ir
from numba import config, types
from numba.core import cgutils
from numba.core.codegen import get_host_cpu_features

from polyseme.kernels.simd import FLOAT, INDEX, call, instruction, pointer, read, spread, write

_FEATURES = get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES
_AVX512 = "+avx512f" in _FEATURES
REGISTER = 16 if _AVX512 else 8  # Floats in a register.
BLOCK = 4  # Rows of the result that `add_product` and `set_product` make in one call.
TALL_BLOCK = 8 if _AVX512 else 4  # Eight running sums hide the latency of a multiply-add.
_WIDEST = 4 if _AVX512 else 3  # With more, the sums and their operands would spill.
_VECTOR = ir.VectorType(FLOAT, REGISTER)
_number = cgutils.intp_t


class _Matrix:
    """Emits the address of an element. A third member, if any, is the step between columns."""

    def __init__(self, context: Any, builder: Any, kind: Any, value: Any) -> None:
        self.context, self.builder, self.kind = context, builder, kind
        self.array, self.starts, *rest = cgutils.unpack_tuple(builder, value)
        self.step = rest[0] if rest else _number(1)

    def row(self, index: Any) -> Any:
        context, builder = self.context, self.builder
        if isinstance(self.kind[1], types.Array):
            start = builder.load(pointer(context, builder, self.kind[1], self.starts, index))
        else:
            start = builder.mul(index, self.starts)
        return pointer(context, builder, self.kind[0], self.array, start)

    def rows(self, first: Any, count: int) -> list[Any]:
        return [self.row(self.builder.add(first, _number(i))) for i in range(count)]


def _product(height: int, add: bool) -> Callable[..., Any]:
    """out[i, :width] (+)= sum of left[i, k] * right[k, :width], for `height` rows i from `row`.

    k runs over `spans`, a tuple of (start, stop) pairs, so a band's empty corners cost nothing.
    """

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        out, left, right = (
            _Matrix(context, builder, *pair)
            for pair in zip(signature.args[:3], arguments[:3], strict=True)
        )
        row, spans, width = arguments[3:]
        targets, factors = out.rows(row, height), left.rows(row, height)

        def panel(column: Any, registers: int) -> None:
            columns = [builder.add(column, _number(j * REGISTER)) for j in range(registers)]
            cells = list(product(range(height), range(registers)))
            sums = {cell: cgutils.alloca_once_value(builder, _VECTOR(None)) for cell in cells}
            for span in cgutils.unpack_tuple(builder, spans):
                start, stop = cgutils.unpack_tuple(builder, span)
                with cgutils.for_range(builder, stop, start) as loop:
                    source, k = right.row(loop.index), builder.mul(loop.index, left.step)
                    terms = [read(builder, builder.gep(source, [j]), _VECTOR) for j in columns]
                    for i, j in cells:
                        factor = spread(
                            builder, builder.load(builder.gep(factors[i], [k])), _VECTOR
                        )
                        operands = factor, terms[j], builder.load(sums[i, j])
                        fused = call(builder, f"fmuladd.v{REGISTER}f32", _VECTOR, *operands)
                        builder.store(fused, sums[i, j])
            for i, j in cells:  # One after another, so that a row listed twice gets both sums.
                at, value = builder.gep(targets[i], [columns[j]]), builder.load(sums[i, j])
                write(
                    builder, at, builder.fadd(value, read(builder, at, _VECTOR)) if add else value
                )

        registers = builder.udiv(builder.add(width, _number(REGISTER - 1)), _number(REGISTER))
        panels, spare = (op(registers, _number(_WIDEST)) for op in (builder.udiv, builder.urem))
        with cgutils.for_range(builder, panels) as loop:
            panel(builder.mul(loop.index, _number(_WIDEST * REGISTER)), _WIDEST)
        for size in range(1, _WIDEST):
            with builder.if_then(builder.icmp_signed("==", spare, _number(size))):
                panel(builder.mul(panels, _number(_WIDEST * REGISTER)), size)

    def typer(_: Any, out: Any, left: Any, right: Any, row: Any, spans: Any, width: Any) -> Any:
        return types.void(out, left, right, types.intp, spans, types.intp), emit

    return instruction(typer)


add_product = _product(BLOCK, add=True)
set_product = _product(BLOCK, add=False)
set_tall_product = _product(TALL_BLOCK, add=False)


@instruction
def transpose(_: Any, out: Any, source: Any, row: Any, column: Any) -> Any:
    """Transpose the square of `REGISTER` rows of `source` whose corner is (row, column)."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        row, column = arguments[2:]
        starts = _Matrix(context, builder, source, arguments[1]).rows(row, REGISTER)
        rows = [read(builder, builder.gep(start, [column]), _VECTOR) for start in starts]
        half = REGISTER // 2
        masks = [
            ir.VectorType(INDEX, REGISTER)(
                [base + i // 2 + i % 2 * REGISTER for i in range(REGISTER)]
            )
            for base in (0, half)
        ]
        for _ in range(half.bit_length()):  # log2(n) perfect shuffles make a transpose.
            pairs = zip(rows[:half], rows[half:], strict=True)
            rows = [builder.shuffle_vector(a, b, mask) for a, b in pairs for mask in masks]
        targets = _Matrix(context, builder, out, arguments[0]).rows(column, REGISTER)
        for target, value in zip(targets, rows, strict=True):
            write(builder, builder.gep(target, [row]), value)

    return types.void(out, source, types.intp, types.intp), emit
