"""A model with any number of features: its rows, design matrix, target and best weights."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from core import InputError, fit_linear, parse_formula
from core.features import Design, Monomial, build_design, check_size, is_text
from core.formula import Formula, name_latex
from core.function_inverse import inverse
from core.linear import LinearFit
from core.losses import Loss
from core.numbers import Array, Floats, checked, floats, is_exact
from ui import datasets, room, rows, text
from ui.rows import Rows
from ui.scenes.algebra.system import System, symbols_for
from ui.state import DesignState, MultipleState
from ui.workspace import remembered


@dataclass(frozen=True)
class Term:
    """A typed formula over columns, some of which it may call by a short name."""

    formula: Formula
    aliases: tuple[tuple[str, str], ...]

    @property
    def text(self) -> str:
        return self.formula.text

    @property
    def latex(self) -> str:
        return self.formula.latex_with({alias: name_latex(name) for alias, name in self.aliases})

    @cached_property
    def used(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(dict(self.aliases).get(name, name) for name in self.formula.used))

    def __call__(self, columns: Mapping[str, Any]) -> Array:
        given = {name: columns[dict(self.aliases).get(name, name)] for name in self.formula.used}
        return self.formula(*(given.get(name, columns[self.used[0]]) for name in self.formula.variables))


@dataclass(frozen=True)
class Recipe:
    """How columns become a design matrix and a target."""

    y: str
    features: tuple[str, ...]
    ones: bool
    degree: int = 1
    products: bool = False
    drop_first: bool = True
    formulas: tuple[Term, ...] = ()
    target: Term | None = None

    @property
    def inputs(self) -> list[str]:
        return list(dict.fromkeys([*self.features, *(name for formula in self.formulas for name in formula.used)]))


@dataclass(frozen=True, eq=False)
class Model:
    recipe: Recipe
    rows: Rows
    design: Design
    matrix: Array
    target: Array
    undefined: str  # names the rows that were left out because a formula has no value there

    @cached_property
    def system(self) -> System:
        ones = self.recipe.ones
        return System(self.matrix, self.target, symbols_for(self.matrix.shape[1], ones), self.design.names, ones)

    @property
    def target_name(self) -> str:
        return self.recipe.target.text if self.recipe.target else self.recipe.y

    @property
    def y_title(self) -> str:
        """What the main picture's upright axis shows."""
        return self.recipe.y if self.undo_target else self.target_name

    @cached_property
    def numeric(self) -> list[str]:
        """The columns that the picture's level axes can show."""
        return [name for name in self.recipe.inputs if not is_text(self.rows.columns[name])]

    @cached_property
    def undo_target(self) -> Callable[[Floats], Floats] | None:
        """From the target's scale back to y's, if there is a way back."""
        formula, name = self.recipe.target, self.recipe.y
        if formula is None:
            return floats
        y = floats(self.rows.columns[name])
        return inverse(lambda values: formula({name: values}), y.min(), y.max()) if formula.used == (name,) else None

    def at(self, inputs: Mapping[str, Any]) -> Floats:
        """Rows of the design matrix for new inputs; NaN where a formula is undefined."""
        made = {formula.text: floats(formula(inputs)) for formula in self.recipe.formulas}
        missing = np.any(np.broadcast_arrays(False, *(~(np.abs(values) < 1e100) for values in made.values())), axis=0)
        matrix = self.design.at({**inputs, **{name: np.where(missing, 1.0, values) for name, values in made.items()}})
        return np.where(np.expand_dims(missing, -1), np.nan, matrix)


def plain_model(state: DesignState) -> Model:
    dataset = datasets.load(state)
    return _build(state, Recipe(dataset.y(state), dataset.features(state), state.ones))


def model_of(state: MultipleState) -> Model:
    dataset = datasets.load(state)
    y, features = dataset.y(state), dataset.features(state)
    # x, x1, x2, … and y may stand for the chosen columns, unless columns have those names.
    numeric = [name for name in features if name not in dataset.categories] or [dataset.x(state)]
    short = {"y": y, "x": numeric[0]} | {f"x{k}": name for k, name in enumerate(numeric, 1)}
    aliases = tuple((alias, name) for alias, name in short.items() if alias not in dataset.choices)

    def read(typed: str) -> Term:
        return _parsed(typed, tuple(dataset.choices), aliases)

    formulas = tuple(read(typed) for typed in dict.fromkeys(state.formulas))
    target = read(state.target_formula) if state.target_formula.strip() else None
    if any(y in formula.used for formula in formulas):
        raise InputError(f"A feature cannot use “{y}”, the column that is being predicted.")
    recipe = Recipe(y, features, state.ones, state.degree, state.products, state.drop_first, formulas, target)
    return _build(state, recipe)


@remembered
def _parsed(typed: str, names: tuple[str, ...], aliases: tuple[tuple[str, str], ...]) -> Term:
    formula = Term(parse_formula(typed, [*names, *dict(aliases)]), aliases)
    if not formula.used:
        raise InputError(f"The formula “{typed}” uses no column.")
    return formula


def _build(state: DesignState, recipe: Recipe) -> Model:
    used = [*recipe.inputs, *(recipe.target.used if recipe.target else ()), recipe.y]
    model = _model(rows.select(state, used), recipe)
    room.reserve(model.matrix.size)
    return model


@remembered
def _model(chosen: Rows, recipe: Recipe) -> Model:
    check_size(len(chosen), len(recipe.formulas))  # before the time is spent on working them out
    formulas = [*recipe.formulas, *([recipe.target] if recipe.target else [])]
    made = [formula(chosen.columns) for formula in formulas]
    defined = np.ones(len(chosen), dtype=bool)
    sentences = []
    for formula, values in zip(formulas, made, strict=True):
        bad = np.flatnonzero(np.isnan(floats(values)))
        defined[bad] = False
        if len(bad):
            listed = text.listed([str(row + 1) for row in chosen.ids[bad[:9]]], 8)
            sentences.append(
                f"{formula.text} is undefined in {text.count(len(bad), 'row')} ({listed}), which the fit leaves out."
            )
    if not defined.any():
        raise InputError(f"No row is left to fit. {sentences[0]}")
    if sentences:
        columns = {name: column[defined] for name, column in chosen.columns.items()}
        chosen = Rows(chosen.ids[defined], columns, chosen.dropped, chosen.edited)
        made = [formula(chosen.columns) for formula in formulas]

    target = checked(made.pop() if recipe.target else chosen.numeric(recipe.y), "the target")
    inputs = {name: chosen.columns[name] for name in recipe.features}
    inputs |= {formula.text: values for formula, values in zip(recipe.formulas, made, strict=True)}
    if not inputs and recipe.ones:
        design = Design(target[:, None] * 0 + 1, ("1",), (Monomial(()),), (), {})
    else:
        design = build_design(
            inputs, ones=recipe.ones, degree=recipe.degree, products=recipe.products, drop_first=recipe.drop_first
        )
    matrix = design.matrix
    if not is_exact(matrix, target):
        matrix, target = floats(matrix), floats(target)
    return Model(recipe, chosen, design, matrix, target, " ".join(sentences))


@remembered
def best_fit(model: Model, loss: Loss) -> LinearFit:
    return fit_linear(model.matrix, model.target, loss)
