"""Dates as days since the earliest one, and clock times as hours."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from core.numbers import Floats
from core.tables.cells import CLOCK, NAMED, YEAR_FIRST, YEAR_LAST, ZONE, Cells, matching, without
from core.tables.messages import ask, located, quoted

DAY = 86_400
ORDERS = {"day": "Day first: 01/02/2024 is 1 February", "month": "Month first: 01/02/2024 is 2 January"}


def read_clock(cells: Cells) -> tuple[Floats, str, str]:
    """The values, their unit, and a phrase saying how they were read."""
    hours = np.full(len(cells), np.nan)
    clock = matching(cells, CLOCK)
    hours[clock] = _seconds(cells[clock]) / 3600
    return hours, "hours", "times as hours, so that 8:30 is 8.5"


def read_dates(cells: Cells, name: str, choices: Mapping[str, str]) -> tuple[Floats, str, str]:
    """The values, their unit, and a phrase saying how they were read."""
    time = rf"(?:T|,? ){CLOCK}{ZONE}?"
    timed = matching(cells, f".+{time}")
    dates = without(cells, f"{time}$") if timed.any() else cells
    days = np.fmin(
        _days(dates, YEAR_FIRST, "%Y %m %d", "%Y %m"),
        _days(dates, NAMED, "%d %b %Y", "%d %b %y", "%b %d %Y", "%b %Y"),
    )
    how = "dates"
    if matching(dates, YEAR_LAST).any():
        readings = {
            "day": _days(dates, YEAR_LAST, "%d %m %Y", "%d %m %y"),
            "month": _days(dates, YEAR_LAST, "%m %d %Y", "%m %d %y"),
        }
        order = _order(dates, readings["day"], readings["month"], name, choices)
        days, how = np.fmin(days, readings[order]), f"dates, {order} first,"
    if np.isnan(days).all():
        return days, "", ""
    seconds = np.zeros(len(cells))
    if timed.any():
        times = without(cells[timed], rf"^(?:{YEAR_FIRST}|{YEAR_LAST}|{NAMED})(?:T|,? )")
        zones = without(times, f"^{CLOCK}")
        codes, distinct = pd.factorize(zones)
        seconds[timed] = _seconds(without(times, f"{ZONE}$"))
        if len(distinct) > 1:
            seconds[timed] -= np.array([_offset(zone) for zone in distinct])[codes]
            how += " in UTC"
    origin = np.nanmin(days)
    unit = f"days since {np.datetime64(int(origin), 'D')}"
    return ((days - origin) * DAY + seconds) / DAY, unit, f"{how} as {unit}"


def _order(dates: Cells, day_first: Floats, month_first: Floats, name: str, choices: Mapping[str, str]) -> str:
    by_day, by_month = ~np.isnan(day_first), ~np.isnan(month_first)
    needs_day, needs_month = (by_day & ~by_month).any(), (by_month & ~by_day).any()
    doubtful = by_day & by_month & (day_first != month_first)
    if needs_day != needs_month:
        return "day" if needs_day else "month"
    if needs_day:
        cells = located(dates.iloc[[int((by_day & ~by_month).argmax()), int((by_month & ~by_day).argmax())]])
        return ask(choices, "dates", ORDERS, f"Column {quoted(name)} mixes day-first and month-first dates: {cells}.")
    if matching(dates[doubtful], r".*\..*").all():  # nobody writes month.day.year
        return "day"
    cell = located(dates[doubtful].iloc[:1])
    return ask(choices, "dates", ORDERS, f"In column {quoted(name)}, {cell} could have the day or the month first.")


def _days(dates: Cells, pattern: str, *formats: str) -> Floats:
    """Days since 1970 of the dates that match `pattern` and exist."""
    days = np.full(len(dates), np.nan)
    chosen = matching(dates, pattern)
    if chosen.any():
        codes, distinct = pd.factorize(dates[chosen])
        words = pd.Series(distinct).str.replace(r"[-/., ]+", " ", regex=True)
        words = words.str.replace(r"([A-Za-z]{3})[A-Za-z]+", r"\1", regex=True)
        found = np.full(len(words), np.nan)
        for spelling in formats:
            left = np.isnan(found)
            stamps = pd.to_datetime(words[left], format=spelling, errors="coerce").to_numpy("datetime64[D]")
            found[left] = np.where(np.isnat(stamps), np.nan, stamps.astype(np.int64))
        days[chosen] = found[codes]
    return days


def _seconds(times: Cells) -> Floats:
    """Seconds since midnight of cells that match CLOCK."""
    codes, distinct = pd.factorize(times)
    times = pd.Series(distinct)
    rest = without(times, r" ?[AaPp].*").str.replace(",", ".") + ":0:0"
    fields = []
    for _ in range(3):
        fields.append(without(rest, ":.*").astype(np.float64).to_numpy())
        rest = without(rest, "^[^:]*:")
    hours, minutes, seconds = fields
    morning, afternoon = matching(times, ".*[Aa].*"), matching(times, ".*[Pp].*")
    hours = np.where((morning | afternoon) & (hours <= 12), hours % 12 + 12 * afternoon, hours)
    return np.asarray(hours * 3600 + minutes * 60 + seconds)[codes]


def _offset(zone: str) -> int:
    digits = "".join(filter(str.isdigit, zone)).ljust(4, "0")
    return (-1 if "-" in zone else 1) * (int(digits[:2]) * 3600 + int(digits[2:]) * 60)
