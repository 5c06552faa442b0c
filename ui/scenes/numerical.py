"""Words for minima that were found by search, not by formula."""

from core.minima import Minima
from ui import text


def remark(minima: Minima, names: tuple[str, ...]) -> str:
    ranges = " and ".join(
        f"{name} from {text.decimal(low)} to {text.decimal(high)}"
        for name, (low, high) in zip(names, minima.window, strict=True)
    )
    words = f"Found numerically, over {ranges}, and more coarsely far beyond."
    if minima.falling:
        words += " The value keeps falling, so there is no minimizer."
    elif not minima.points:
        words += " No minimum was found there."
    if len(minima.points) > 1:
        words += f" There are {len(minima.points)} local minima."
    return words
