"""The registry of losses. Each is one class, which states its formula and knows its best constant."""

from fractions import Fraction

from core.errors import InputError
from core.losses.absolute import Absolute, Pinball
from core.losses.base import Knob, Loss
from core.losses.huber import Huber
from core.losses.infinity import Infinity
from core.losses.log import Log
from core.losses.lp import Lp
from core.losses.squared import Squared
from core.losses.zero_one import ZeroOne
from core.numbers import Number, parse_number

__all__ = ["LOSSES", "Knob", "Loss", "make_loss"]

LOSSES: dict[str, type[Loss]] = {
    loss.name: loss for loss in (Squared, Absolute, Lp, Infinity, ZeroOne, Huber, Pinball, Log)
}


def make_loss(name: str, parameter: Number | None = None) -> Loss:
    """A loss from the registry. A float parameter is read as the decimal written: 0.8 is 4/5."""
    if name not in LOSSES:
        raise InputError(f"There is no loss called “{str(name)[:40]}”. Choose from {', '.join(LOSSES)}.")
    kind = LOSSES[name]
    if kind.knob is None:
        return kind()
    value = kind.knob.default if parameter is None else parameter
    return kind(value if isinstance(value, Fraction) else parse_number(str(value)))
