"""Typed formulas: text -> tokens -> tree, which is evaluated, differentiated and typeset. It never runs as code."""

from core.formula.formula import Formula
from core.formula.latex import name_latex
from core.formula.parse import parse_formula, parse_objective

__all__ = ["Formula", "name_latex", "parse_formula", "parse_objective"]
