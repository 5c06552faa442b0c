"""The tree of a formula. A derivative shares branches with it, so a walk must visit each node only once."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TypeVar

from core.formula import exact
from core.numbers import Number

T = TypeVar("T")


@dataclass(frozen=True, eq=False, slots=True)
class Node:
    operation: str  # "number", "variable", or one of operations.RULES
    arguments: tuple["Node", ...] = field(default=(), repr=False)
    text: str = ""  # a variable's name, a number as typed, or "root" for a power written as one
    constant: Number | None = None  # the value, if no variable occurs
    depth: int = 0


def number(value: Number | int, text: str = "") -> Node:
    return Node("number", text=text, constant=Fraction(value) if isinstance(value, int) else value)


def variable(name: str) -> Node:
    return Node("variable", text=name)


def node(operation: str, *arguments: Node, text: str = "") -> Node:
    known = [argument.constant for argument in arguments if argument.constant is not None]
    constant = exact.apply(operation, known, known[-1]) if len(known) == len(arguments) else None
    nests = operation not in ("+", "-", "*", "min", "max", "and", "or")  # a long list is not a deep one
    return Node(operation, arguments, text, constant, max(argument.depth for argument in arguments) + nests)


ZERO, ONE, TWO = number(0), number(1), number(2)
E, PI, UNDEFINED = number(math.e, "e"), number(math.pi, "π"), number(math.nan)


def root(radicand: Node, degree: Node = TWO) -> Node:
    return node("^", radicand, node("/", ONE, degree), text="root")


def walk(*trees: Node) -> list[Node]:
    """Every node once, from left to right, each after its arguments."""
    done: dict[Node, None] = {}
    stack = [(tree, False) for tree in reversed(trees)]
    while stack:
        current, ready = stack.pop()
        if ready:
            done[current] = None
        elif current not in done:
            stack.append((current, True))
            stack.extend((argument, False) for argument in reversed(current.arguments))
    return list(done)


def fold(tree: Node, combine: Callable[[Node, list[T]], T]) -> T:
    """The result for the whole tree, where `combine` gives a node's result from those of its arguments."""
    results: dict[Node, T] = {}
    for current in walk(tree):
        results[current] = combine(current, [results[argument] for argument in current.arguments])
    return results[tree]
