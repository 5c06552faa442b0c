"""Pairs up brackets and absolute-value bars, and refuses neighbours that could be read in two ways."""

from collections.abc import Iterable, Iterator

from core.formula.tokens import Misread, Token

DEEPEST = 40

_CLOSER = {"(": ")", "[": "]", "√[": "]", "{": "}", "<|": "|>", "begin": "end"}
_ENDS_A_VALUE = {"NUMBER", "NAME", *_CLOSER.values()}


def paired(tokens: Iterable[Token], text: str) -> Iterator[Token]:
    """The tokens, with each bar marked as opening or closing."""
    opened: list[Token] = []
    previous = ""
    for token in tokens:
        awaited = _CLOSER[opened[-1].kind] if opened else None
        if token.kind == "|":
            token = token._replace(kind="|>" if awaited == "|>" and previous in _ENDS_A_VALUE else "<|")
        if token.kind == "NUMBER" and previous in _ENDS_A_VALUE:  # x2 is usually a pasted x², not 2x
            raise Misread(text, token.start, "An operator is missing", "Put * or ^ before the number.")
        if token.kind == "[" and previous == "NAME":  # x[0] is usually an index
            raise Misread(text, token.start, "An operator is missing", "Put * before the bracket to multiply.")
        if token.kind == "^" and previous == "FUNCTION":
            raise Misread(text, token.start, "A function has no argument", "Write arcsin(x) or sin(x)^-1, say.")
        if token.kind in _CLOSER:
            opened.append(token)
            if len(opened) > DEEPEST:
                raise Misread(text, token.start, f"Brackets nest more than {DEEPEST} deep")
        elif token.kind == awaited:
            opened.pop()
        elif token.kind in _CLOSER.values():
            if opened:
                raise _never_closed(opened[-1], text)
            raise Misread(text, token.start, "A closing bracket has no partner")
        previous = token.kind
        yield token
    if opened:
        raise _never_closed(opened[-1], text)


def _never_closed(token: Token, text: str) -> Misread:
    if token.kind == "<|":
        return Misread(text, token.start, "A bar is never closed", "Write abs(...) for bars within bars.")
    return Misread(text, token.start, "A bracket is never closed")
