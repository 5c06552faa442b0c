from fractions import Fraction

import numpy as np
import pytest

from core.elimination import RowOperation, eliminate, solve
from core.errors import InputError
from core.numbers import fractions, is_exact
from tests.core.matrices import random_system


def test_three_points_by_hand():
    first, second = eliminate(fractions([[3, 15], [15, 89]]), fractions([12, 49]))
    assert first.operations == (RowOperation("scale", 0, factor=Fraction(1, 3)), RowOperation("subtract", 1, 0, 15))
    assert first.matrix.tolist() == [[1, 5, 4], [0, 14, -11]]
    assert second.matrix.tolist() == [[1, 0, Fraction(111, 14)], [0, 1, Fraction(-11, 14)]]


@pytest.mark.parametrize("seed", range(30))
def test_replaying_the_operations_gives_each_matrix(seed):
    a, b = random_system(seed)
    matrix, steps = fractions(np.column_stack([a, b])), eliminate(fractions(a), fractions(b))
    assert len(steps) == np.linalg.matrix_rank(a)
    for step in steps:
        for op in step.operations:
            if op.kind == "swap":
                matrix[[op.row, op.other]] = matrix[[op.other, op.row]]
            elif op.kind == "scale":
                matrix[op.row] *= op.factor
            else:
                matrix[op.row] -= op.factor * matrix[op.other]
        assert is_exact(step.matrix)
        assert (step.matrix == matrix).all()


@pytest.mark.parametrize("seed", range(30))
def test_solve_finds_a_solution_just_when_there_is_one(seed):
    a, b = random_system(seed)
    solvable = np.linalg.matrix_rank(np.column_stack([a, b])) == np.linalg.matrix_rank(a)
    exact, approximate = solve(fractions(a), fractions(b)), solve(a, b)
    assert (exact is not None) == (approximate is not None) == solvable
    if solvable:
        assert (fractions(a) @ exact == b).all()
        assert a @ approximate == pytest.approx(b)


def test_rounding_is_not_taken_for_a_pivot():
    assert len(eliminate([[0.1, 0.3], [0.3, 0.9]], [1, 3])) == 1


def test_mismatched_sides_are_refused():
    with pytest.raises(InputError, match="one entry for each row"):
        eliminate([[1, 2]], [1, 2])
