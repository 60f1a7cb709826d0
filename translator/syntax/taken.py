"""Whether the compiler reads some code. It stands apart, so that cached facts load without the lexer."""

from enum import IntEnum


class Taken(IntEnum):
    NEVER = 0
    MAYBE = 1
    ALWAYS = 2
