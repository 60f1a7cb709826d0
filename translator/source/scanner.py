"""The patterns of C++'s tokens, and of the gaps between them."""

import re
from functools import cache
from sys import intern

# Before Python 3.11.5, a group under `*+` keeps what a failed round consumed, unless it ends in the branch `|(?!)`.
SPLICE = r"\\[ \t]*(?:\r\n?|\n)"
_LINE_COMMENT = rf"//(?:[^\\\r\n]++|{SPLICE}|\\|(?!))*+"
_BLOCK_COMMENT = r"/\*(?s:.*?)\*/"
_GAP = rf"\s*+(?:(?:{_LINE_COMMENT}|{_BLOCK_COMMENT}|{SPLICE})\s*+|(?!))*+"
_PREFIX = r"(?:u8|[uUL])?"
_ESCAPE = r"\\(?:\r\n|(?s:.))"
STRING = rf'"(?:[^"\\\r\n]++|{_ESCAPE}|(?!))*+"'
_WORD = r"[\w$\udc80-\udcff]"
# Nine tokens in ten are one of these, which the general pattern would find too, but at half the speed.
_COMMON = (
    r"[ \t\r\n]*+(?:[(),;\[\]{}]|[a-zA-Z_][a-zA-Z0-9_]*+(?![^\0-!#%&(-\x7f])"
    r"|[-+*<>=&.:](?![-+=>&.:\d])|[0-9]++(?![\w.']))"
)
_RAW_STRING = rf'{_PREFIX}R"(?P<delimiter>[^\s()\\]{{0,16}})\((?s:.*?\)(?P=delimiter)"|.*)'
_MOST_SHARED = 1 << 18

# `<<` and `>>` stay two tokens: they are as often a launch or nested templates as a shift.
OPERATORS = ("::", "->", "##", "&&", "||", "++", "--", "...", *(f"{mark}=" for mark in "-+*/%&|^<>=!"))
GAP = re.compile(_GAP)
COMMENT = re.compile(f"{_LINE_COMMENT}|{_BLOCK_COMMENT}")
SPLICED_WORD = re.compile(rf"\\(?<={_WORD}\\)(?:\r\n?|\n){_WORD}")
_OPENS_RAW_STRING = re.compile(r'R"[^\s()\\]{0,16}\(')


def scanner_for(text: str, has_spliced_words: bool) -> re.Pattern[str]:
    """Return the pattern that splits this text into pieces: each a token with the gap before it."""
    return _scanner(bool(_OPENS_RAW_STRING.search(text)), has_spliced_words)


@cache
def general_scanner() -> re.Pattern[str]:
    """Return the pattern of a gap and then a token, which is group 1. A line continuation ends a word."""
    return re.compile(f"{_GAP}({_token(has_raw_strings=True, has_spliced_words=False)})")


@cache
def _scanner(has_raw_strings: bool, has_spliced_words: bool) -> re.Pattern[str]:
    general = f"{_GAP}(?:{_token(has_raw_strings, has_spliced_words)})"
    return re.compile(general if has_spliced_words else f"{_COMMON}|{general}")


def _token(has_raw_strings: bool, has_spliced_words: bool) -> str:
    identifier = rf"{_WORD}++(?:\\(?:\r\n?|\n){_WORD}++|(?!))*+" if has_spliced_words else f"{_WORD}++"
    return "|".join(
        [
            r"[(),;\[\]{}]",
            r"\.?\d(?:[eEpP][+-]|[\w.]|'(?=\w)|(?!))*+",
            *[_RAW_STRING] * has_raw_strings,
            _PREFIX + STRING,
            rf"{_PREFIX}'(?:[^'\\\r\n]++|{_ESCAPE}|(?!))*+'",
            r"/\*(?s:.*)",
            *map(re.escape, OPERATORS),
            identifier,
            r"""\\["']""",  # In a literal that never ends; or else each would search the line again.
            r"(?s:.)|\Z",
        ]
    )


class _TokenOf(dict[str, str]):
    """Piece -> token. All files share one string for each token, which halves their memory."""

    def __missing__(self, piece: str) -> str:
        token = piece.lstrip()
        if token.startswith(("/", "\\")) and len(token) > 1 and (gap := GAP.match(piece)):
            return intern(piece[gap.end() :])
        if len(self) > _MOST_SHARED:
            self.clear()
        self[piece] = token = intern(token)
        return token


TOKEN_OF = _TokenOf()
