"""libclang's numbers for kinds of cursors, types and operators, from clang-c/Index.h of LLVM 18."""

from enum import IntEnum


class K(IntEnum):
    UNEXPOSED_DECL = 1
    STRUCT = 2
    UNION = 3
    CLASS = 4
    ENUM = 5
    FIELD = 6
    ENUMERATOR = 7
    FUNCTION = 8
    VARIABLE = 9
    PARAMETER = 10
    METHOD = 21
    NAMESPACE = 22
    LINKAGE = 23
    CONSTRUCTOR = 24
    DESTRUCTOR = 25
    CONVERSION = 26
    TYPE_PARAMETER = 27
    VALUE_PARAMETER = 28
    TEMPLATE_PARAMETER = 29
    FUNCTION_TEMPLATE = 30
    CLASS_TEMPLATE = 31
    PARTIAL_SPECIALIZATION = 32
    TYPE_REF = 43
    BASE = 44
    TEMPLATE_REF = 45
    MEMBER_REF = 47
    LABEL_REF = 48
    OVERLOADS = 49
    VARIABLE_REF = 50
    UNEXPOSED = 100
    NAME = 101
    MEMBER = 102
    CALL = 103
    INTEGER = 106
    FLOATING = 107
    STRING = 109
    CHARACTER = 110
    PARENTHESES = 111
    UNARY = 112
    SUBSCRIPT = 113
    BINARY = 114
    COMPOUND_ASSIGNMENT = 115
    CONDITIONAL = 116
    C_CAST = 117
    COMPOUND_LITERAL = 118
    BRACES = 119
    STATEMENT_EXPRESSION = 121
    GNU_NULL = 123
    STATIC_CAST = 124
    DYNAMIC_CAST = 125
    REINTERPRET_CAST = 126
    CONST_CAST = 127
    FUNCTIONAL_CAST = 128
    TYPEID = 129
    BOOLEAN = 130
    NULLPTR = 131
    THIS = 132
    THROW = 133
    NEW = 134
    DELETE = 135
    SIZEOF = 136
    PACK_SIZE = 143
    LAMBDA = 144
    UNEXPOSED_STATEMENT = 200
    LABEL = 201
    BLOCK = 202
    CASE = 203
    DEFAULT = 204
    IF = 205
    SWITCH = 206
    WHILE = 207
    DO = 208
    FOR = 209
    GOTO = 210
    CONTINUE = 212
    BREAK = 213
    RETURN = 214
    ASM = 215
    TRY = 224
    RANGE_FOR = 225
    EMPTY = 230
    DECLARATIONS = 231
    BIT_CAST = 280
    ANNOTATION = 406
    ALIGNED = 441


class T(IntEnum):
    VOID = 2
    LONG_DOUBLE = 23
    NULLPTR = 24
    DEPENDENT = 26
    POINTER = 101
    REFERENCE = 103
    RVALUE_REFERENCE = 104
    RECORD = 105
    ENUM = 106
    FUNCTION = 111
    ARRAY = 112
    OPEN_ARRAY = 114


RECORDS = frozenset({K.STRUCT, K.UNION, K.CLASS})
METHODS = frozenset({K.METHOD, K.CONSTRUCTOR, K.DESTRUCTOR, K.CONVERSION})
FUNCTIONS = METHODS | {K.FUNCTION}
SCOPES = RECORDS | {K.NAMESPACE, K.LINKAGE, K.UNEXPOSED_DECL}
UNARY_OPERATORS = dict(enumerate("p++ p-- ++ -- & * + - ~ ! __real __imag __extension__".split(), 1))
BINARY_OPERATORS = dict(
    enumerate(
        ".* ->* * / % + - << >> <=> < > <= >= == != & ^ | && || = *= /= %= += -= <<= >>= &= ^= |= ,".split(),
        1,
    )
)
TYPE_ARGUMENT, INTEGER_ARGUMENT = 1, 4
LAST_STEP_OPERATOR, FIRST_ASSIGNMENT_OPERATOR = 4, 22
