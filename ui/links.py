"""A state as a query string, and back. The format is described in docs/links.md."""

import base64
import binascii
import zlib
from collections.abc import Mapping
from fractions import Fraction
from typing import Any
from urllib.parse import parse_qsl, quote, urlencode

import msgspec

from core import InputError
from ui import text
from ui.state import S, State, change, fields

VERSION = "1"
PACK_ABOVE = 300
LONGEST = 8000  # characters; common proxies refuse longer addresses
LARGEST_VIEW = 400_000  # once unpacked
# Parameters of Streamlit's, and those that mail and chat programs add.
_NOT_OURS = ("embed", "utm_", "fbclid", "gclid")


def _json_number(value: Fraction) -> Any:
    written = text.typed(value)
    return written if "/" in written else msgspec.Raw(written.encode())


_encoder = msgspec.json.Encoder(enc_hook=_json_number)
# Decimals are kept as text until they become fractions, so that none passes through a float.
_decoder = msgspec.json.Decoder(float_hook=str)


def _written(value: Any) -> str:
    """Text as it is, and all else as JSON; a list without its outer brackets."""
    if isinstance(value, str):
        return value
    encoded = _encoder.encode(value).decode()
    return encoded[1:-1] if isinstance(value, tuple) else encoded


def _read(kind: type[State], name: str, written: str) -> Any:
    default = fields(kind)[name].default if name in fields(kind) else ""
    if isinstance(default, str):
        return written
    return _decoder.decode(f"[{written}]" if isinstance(default, tuple) or name == "features" else written)


def query(state: State, *, always: str = "") -> str:
    """Every setting that differs from the page's default, and the one named `always`."""
    values = {name: getattr(state, name) for name in fields(type(state))}
    changed = {name: v for name, v in values.items() if v != fields(type(state))[name].default or name == always}
    return urlencode({name: _written(value) for name, value in changed.items()}, safe=",:/", quote_via=quote)


def finished(plain: str) -> str:
    """A query ready for the address bar. The version comes last, so that a link that was cut short shows it."""
    if len(plain) > PACK_ABOVE:
        packed = "z=" + base64.urlsafe_b64encode(zlib.compress(plain.encode(), 9)).decode().rstrip("=")
        plain = min(plain, packed, key=len)
    return f"{plain}&v={VERSION}" if plain else ""


def without_private_rows(state: S) -> S:
    """Edits, pins and held values would tell what a private table holds, so they stay out of the address too."""
    pins = tuple(pin for pin in state.pins if parameters(pin).get("data") != "private")
    if state.data == "private":
        return change(state, edits=(), pins=pins, **({"held": ()} if hasattr(state, "held") else {}))
    return msgspec.structs.replace(state, pins=pins) if pins != state.pins else state


def parameters(query_string: str) -> dict[str, str]:
    return dict(parse_qsl(query_string, keep_blank_values=True))


def _unpacked(packed: str) -> dict[str, str]:
    unpacker = zlib.decompressobj()
    try:
        plain = unpacker.decompress(base64.urlsafe_b64decode(packed + "=" * (-len(packed) % 4)), LARGEST_VIEW).decode()
    except (binascii.Error, zlib.error, ValueError):
        raise InputError("The packed part of this link (z=…) is damaged, so none of it could be read.") from None
    if unpacker.unconsumed_tail:
        raise InputError(f"This link unpacks to more than {LARGEST_VIEW:,} characters, so it was not read.")
    if not unpacker.eof:
        raise InputError("The packed part of this link (z=…) was cut short, so none of it could be read.")
    return parameters(plain)


def settings_in(given: Mapping[str, str]) -> tuple[dict[str, str], list[str]]:
    """A link's settings, still as text, and any doubts about the link as a whole."""
    if sum(len(name) + len(value) for name, value in given.items()) > LARGEST_VIEW:
        raise InputError(f"This link is longer than {LARGEST_VIEW:,} characters, so it was not read.")
    settings = {name: value for name, value in given.items() if not name.startswith(_NOT_OURS)}
    version = settings.pop("v", None)
    if version not in (None, VERSION):
        raise InputError(f"This link has format “{version[:20]}”, but this Fitscope reads format {VERSION}.")
    if "unsaved" in settings:
        raise InputError("That view was too large for a link. Open its saved file with the sidebar’s upload.")
    if "z" in settings:
        return _unpacked(settings["z"]), []
    doubtful = version is None and settings.keys() - {"lesson", "step"}
    return settings, [f"This link does not end in v={VERSION}, so it may have been cut short."] if doubtful else []


def apply(state: S, settings: Mapping[str, str]) -> tuple[S, list[str]]:
    """The state with every setting that can be read, and a sentence for each that cannot."""
    problems = []
    for name, written in settings.items():
        try:
            state = change(state, **{name: _read(type(state), name, written)})
        except InputError as error:
            problems.append(str(error))
        except (ValueError, RecursionError):
            problems.append(f"The link’s “{name[:40]}” could not be read.")
    return state, problems[:5]


def pinned(state: S) -> list[S]:
    """The states that were pinned. A pin is the query of the state that it keeps."""
    return [change(apply(type(state)(), parameters(pin))[0], pins=()) for pin in state.pins]
