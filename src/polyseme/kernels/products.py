"""Small matrix products that stay in the processor's registers.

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
BLOCK = 4  # Rows of the result that one call makes. It is also the floats in 128 bits.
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

    def block(self, first: Any) -> list[Any]:
        return [self.row(self.builder.add(first, _number(i))) for i in range(BLOCK)]


class _Sums:
    """Emits running sums of products, a register for each cell."""

    def __init__(self, builder: Any, rows: range, columns: range) -> None:
        self.builder = builder
        self.cells = {
            cell: cgutils.alloca_once_value(builder, _VECTOR(None))
            for cell in product(rows, columns)
        }

    def add(self, left: Callable[[int], Any], right: list[Any]) -> None:
        builder = self.builder
        for (i, j), cell in self.cells.items():
            operands = left(i), right[j], builder.load(cell)
            builder.store(call(builder, f"fmuladd.v{REGISTER}f32", _VECTOR, *operands), cell)

    def results(self) -> dict[tuple[int, int], Any]:
        return {place: self.builder.load(cell) for place, cell in self.cells.items()}


def _matrices(context: Any, builder: Any, signature: Any, arguments: Any) -> list[_Matrix]:
    pairs = zip(signature.args[:3], arguments[:3], strict=True)
    return [_Matrix(context, builder, *pair) for pair in pairs]


def _product(add: bool) -> Callable[..., Any]:
    """out[i, :width] (+)= sum of left[i, k] * right[k, :width], for `BLOCK` rows i from `row`.

    k runs over `spans`, a tuple of (start, stop) pairs, so a band's empty corners cost nothing.
    """

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        out, left, right = _matrices(context, builder, signature, arguments)
        row, spans, width = arguments[3:]
        targets, factors = out.block(row), left.block(row)

        def add_term(sums: _Sums, k: Any, columns: list[Any]) -> None:
            source, at = right.row(k), builder.mul(k, left.step)
            sums.add(
                lambda i: spread(builder, builder.load(builder.gep(factors[i], [at])), _VECTOR),
                [read(builder, builder.gep(source, [j]), _VECTOR) for j in columns],
            )

        def panel(column: Any, registers: int) -> None:
            columns = [builder.add(column, _number(j * REGISTER)) for j in range(registers)]
            sums = _Sums(builder, range(BLOCK), range(registers))
            for span in cgutils.unpack_tuple(builder, spans):
                start, stop = cgutils.unpack_tuple(builder, span)
                with cgutils.for_range(builder, stop, start) as loop:
                    add_term(sums, loop.index, columns)
            # One after another, so that a row listed twice gets both sums.
            for (i, j), value in sums.results().items():
                at = builder.gep(targets[i], [columns[j]])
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


add_product = _product(add=True)
set_product = _product(add=False)


@instruction
def set_dots(_: Any, out: Any, left: Any, right: Any, row: Any, column: Any, width: Any) -> Any:
    """out[i, j] = left[i] . right[j], for the square of `BLOCK` whose corner is (row, column).

    Rows are read in whole registers, so they must be padded with zeros beyond `width`.
    """

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        out, left, right = _matrices(context, builder, signature, arguments)
        row, column, width = arguments[3:]
        targets, starts = out.block(row), left.block(row) + right.block(column)
        height = REGISTER // BLOCK  # The rows whose results fill one register.
        for top in range(0, BLOCK, height):
            sums = _Sums(builder, range(top, top + height), range(BLOCK))
            with cgutils.for_range_slice(builder, _number(0), width, _number(REGISTER)) as (k, _):
                terms = [read(builder, builder.gep(start, [k]), _VECTOR) for start in starts]
                sums.add(terms.__getitem__, terms[BLOCK:])
            totals = _totals(builder, list(sums.results().values()))
            for i in range(height):
                dots = _shuffled(builder, totals, totals, [i * BLOCK + j for j in range(BLOCK)])
                write(builder, builder.gep(targets[top + i], [column]), dots)

    return types.void(out, left, right, types.intp, types.intp, types.intp), emit


def _totals(builder: Any, vectors: list[Any]) -> Any:
    """A register of the sums of as many registers, by adding neighbours until one is left.

    Floats are paired within their 128 bits first, and whole quads last: those shuffles are cheap.
    """
    quads = range(0, REGISTER, BLOCK)
    floats = [quad + half + i for quad in quads for half in (0, REGISTER) for i in (0, 2)], 1
    whole = [2 * quad + i for quad in quads for i in range(BLOCK)], BLOCK
    while len(vectors) > 1:
        firsts, gap = floats if len(vectors) > len(quads) else whole
        masks = firsts, [first + gap for first in firsts]
        vectors = [
            builder.fadd(*(_shuffled(builder, a, b, mask) for mask in masks))
            for a, b in zip(vectors[::2], vectors[1::2], strict=True)
        ]
    return vectors[0]


def _shuffled(builder: Any, a: Any, b: Any, places: list[int]) -> Any:
    return builder.shuffle_vector(a, b, ir.VectorType(INDEX, len(places))(places))
