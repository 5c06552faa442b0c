"""The mathematics of Fitscope, and its table reader."""

from core.constant import fit_constant
from core.descent import descend
from core.errors import InputError
from core.formula import parse_formula
from core.linear import fit_linear
from core.losses import make_loss
from core.projection import project
from core.surface import risk_surface
from core.tables import read_table

__all__ = [
    "InputError",
    "descend",
    "fit_constant",
    "fit_linear",
    "make_loss",
    "parse_formula",
    "project",
    "read_table",
    "risk_surface",
]
