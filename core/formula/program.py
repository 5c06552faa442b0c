"""Trees laid out as one list of steps, in which a repeated part is computed once."""

from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from typing import Any

import numpy as np

from core.formula import exact
from core.formula.operations import float_rule
from core.formula.tree import Node, walk
from core.numbers import Array, Number, floats, is_exact

_CELLS = 1_000_000  # intermediate values held at a time
_EXACT_STEPS = 20_000  # fractions cost about a thousand times what floats do


class Program:
    """Computes several trees together. Its memory holds the variables, the constants and then each step's result."""

    def __init__(self, trees: Sequence[Node], variables: Sequence[str]) -> None:
        nodes = walk(*trees)
        constants = {current: current.constant for current in nodes if current.constant is not None}
        self._constants = list(constants.values())
        self._float_constants = list(floats(self._constants))
        slots = {current: len(variables) + i for i, current in enumerate(constants)}
        steps: dict[tuple[str, tuple[int, ...]], tuple[int, Number | None]] = {}
        for current in nodes:
            if current.operation == "variable":
                slots[current] = variables.index(current.text)
            elif current.constant is None:
                step = (current.operation, tuple(slots[argument] for argument in current.arguments))
                free = len(variables) + len(constants) + len(steps)
                slots[current] = steps.setdefault(step, (free, current.arguments[-1].constant))[0]
        self._steps = [(operation, reads, last) for (operation, reads), (_, last) in steps.items()]
        self._float_steps = [(float_rule(operation, last), reads) for operation, reads, last in self._steps]
        self._results = [slots[tree] for tree in trees]

    def __len__(self) -> int:
        return len(self._steps) + 1

    def __call__(self, *inputs: Any) -> list[Array]:
        """Each tree's values in the inputs' broadcast shape: fractions if all are rational, else floats."""
        arrays = np.broadcast_arrays(*inputs)
        shape, size = (arrays[0].shape, arrays[0].size) if arrays else ((), 1)
        if 0 < size * len(self) <= _EXACT_STEPS and _short_fractions(inputs):
            table = np.array([self._run_exact([array.flat[i] for array in arrays]) for i in range(size)], dtype=object)
            return [(column if is_exact(column) else floats(column)).reshape(shape) for column in table.T]
        columns = [floats(array).ravel() for array in arrays]
        results = np.empty((len(self._results), size))
        width = min(_CELLS // len(self) + 1, 8192)
        for start in range(0, size, width):
            part = slice(start, start + width)
            memory = self._fill([column[part] for column in columns])
            for result, slot in zip(results, self._results, strict=True):
                result[part] = _overflow_marked(memory[slot], memory)
        return [result.reshape(shape) for result in results]

    def run(self, inputs: Sequence[Any]) -> list[Any]:
        """The quick way for a single point of NumPy floats."""
        memory = self._fill(inputs)
        return [memory[slot] for slot in self._results]

    @np.errstate(all="ignore")
    def _fill(self, inputs: Sequence[Any]) -> list[Any]:
        memory = [*inputs, *self._float_constants]
        for rule, reads in self._float_steps:
            if len(reads) == 2:
                memory.append(rule(memory[reads[0]], memory[reads[1]]))
            else:
                memory.append(rule(*[memory[slot] for slot in reads]))
        return memory

    def _run_exact(self, inputs: list[Fraction]) -> list[Number]:
        memory: list[Number] = [*inputs, *self._constants]
        for operation, reads, last in self._steps:
            memory.append(exact.apply(operation, [memory[slot] for slot in reads], last))
        return [memory[slot] for slot in self._results]


def _overflow_marked(result: Any, memory: list[Any]) -> Any:
    """t^6 - t^5 at t = 1e70 comes out as ∞ - ∞, which is NaN, but it is too large rather than undefined."""
    lost = np.isnan(result)
    if not lost.any():
        return result
    return np.where(lost & reduce(np.logical_or, map(np.isinf, memory)), np.inf, result)


def _short_fractions(inputs: Sequence[Any]) -> bool:
    return is_exact(*inputs) and all(exact.bits(v) <= exact.LONGEST_BITS for x in inputs for v in np.asarray(x).flat)
