"""The calls and PTX instructions whose results were recorded on a GPU."""

import re
from typing import NamedTuple

from translator.cuda.intrinsics import Op, expand, names_of


class Case(NamedTuple):
    name: str
    result: str
    operands: tuple[str, ...]
    code: str
    """Statements that set `r` from the operands `a` to `d`. `p` points to global memory of the result's type."""


def calls(signature, patterns):
    """A case for each name or expression. A signature is the result's type and then the operands'."""
    result, *operands = signature.split()
    for pattern in patterns.split() if isinstance(patterns, str) else patterns:
        for text in expand(pattern):
            call = f"{text}({', '.join('abcd'[: len(operands)])})" if text.isidentifier() else text
            yield Case(f"{call}: {' '.join(operands)}", result, tuple(operands), f"r = {call};")


def named(*ops, matching=".*"):
    return sorted(name for name in names_of(*ops) if re.fullmatch(matching, name))


def integers():
    yield from calls("s32 s32", "__clz __ffs abs")
    yield from calls("s32 s64", "__clzll __ffsll")
    yield from calls("s32 u32", "__popc")
    yield from calls("s32 u64", "__popcll")
    yield from calls("u32 u32", "__brev")
    yield from calls("u64 u64", "__brevll")
    yield from calls("s32 s32 s32", "__mulhi __mul24 __hadd __rhadd min max")
    yield from calls("u32 u32 u32", "__umulhi __umul24 __uhadd __urhadd {,u}{min,max}")
    yield from calls("u32 s32 u32", "min max")
    yield from calls("s64 s64 s64", "__mul64hi {,ll}{min,max}")
    yield from calls("u64 u64 u64", "__umul64hi {,ull}{min,max}")
    yield from calls("u32 s32 s32 u32", "__sad")
    yield from calls("u32 u32 u32 u32", [*named(Op.FUNNEL_SHIFT, Op.PERMUTE_BYTES, Op.DOT_PRODUCT), "__usad"])
    yield from calls("s32 s32 s32 s32", named(Op.DOT_PRODUCT))
    yield from calls("u32 u32 count count", ["__fns(a, b % 32, c % 9 - 4)"])
    packed, unary = named(Op.PACKED_ARITHMETIC, Op.PACKED_COMPARE), r"__v(abs|neg)(ss)?\d"
    yield from calls("u32 u32", [name for name in packed if re.fullmatch(unary, name)])
    yield from calls("u32 u32 u32", [name for name in packed if not re.fullmatch(unary, name)])


_WORDS = {
    **{"float": "f32", "double": "f64", "half": "f16", "bfloat16": "bf16", "short": "s16", "ushort": "u16"},
    **{"int": "s32", "uint": "u32", "ll": "s64", "longlong": "s64", "ull": "u64"},
}


def conversions(*ops, word=""):
    """Those whose name gives both types, such as `__float2int_rz`."""
    words = "|".join(_WORDS)
    for name in named(*ops):
        match = re.fullmatch(rf"__({words})(?:2|_as_)({words})(?:_r[nzud])?", name)
        if match and word in name:
            yield from calls(f"{_WORDS[match[2]]} {_WORDS[match[1]]}", name)


def reals():
    yield from conversions(Op.CONVERT, Op.BIT_CAST)
    yield from calls("s32 f64", "__double2{hi,lo}int")
    yield from calls("f64 s32 s32", "__hiloint2double")
    for t, letter in (("f32", "f"), ("f64", "d")):
        binary = Op.ADD, Op.SUBTRACT, Op.MULTIPLY, Op.DIVIDE
        yield from calls(f"{t} {t} {t}", named(*binary, matching=f"__{letter}.*"))
        yield from calls(f"{t} {t}", named(Op.RECIPROCAL, Op.SQUARE_ROOT, matching=f"__{letter}.*"))
    yield from calls("f32 f32 f32 f32", named(Op.FUSED_MULTIPLY_ADD, matching="__fmaf.*"))
    yield from calls("f64 f64 f64 f64", named(Op.FUSED_MULTIPLY_ADD, matching="__fma_.*"))
    yield from calls("f32 f32", "__frsqrt_rn __saturatef")


def mathematics():
    yield from calls("f32 f32", "__{sin,cos,tan,tanh,exp,exp10,log,log2,log10}f")
    yield from calls("f32 f32 f32", "__powf __fdividef fdividef")
    yield Case("__sincosf(a, &sine, &r): f32", "f32", ("f32",), "float sine; __sincosf(a, &sine, &r);")
    for t, f in (("f32", "f"), ("f64", "")):
        rounded = "ceil,floor,trunc,rint,nearbyint,round,fabs,sqrt,logb"
        c = "sin,cos,tan,asin,acos,atan,sinh,cosh,tanh,asinh,acosh,atanh,exp,exp2,exp10,expm1,log,log2,log10,log1p,cbrt"
        special = "rsqrt,rcbrt,sinpi,cospi,erf,erfc,erfinv,erfcinv,erfcx,normcdf,normcdfinv,tgamma,lgamma"
        yield from calls(f"{t} {t}", f"{{{rounded},{c},{special}}}{f}")
        binary = "fmin,fmax,fdim,fmod,remainder,copysign,nextafter,pow,atan2,hypot,rhypot"
        yield from calls(f"{t} {t} {t}", f"{{{binary}}}{f} min max")
        yield from calls(f"{t} {t} {t} {t}", f"{{fma,norm3d,rnorm3d}}{f}")
        yield from calls(f"{t} {t} count", [f"{{ldexp,scalbn}}{f}(a, b - 20)"])
        yield from calls(f"s64 {t}", f"{{lrint,llrint,lround,llround}}{f}")
        yield from calls(f"bool {t}", "isnan isinf isfinite signbit")


def narrow_floats(t, word):
    pair = f"{t}x2"

    def both(arity, *ops, result=None):
        for name in named(*ops):
            kind = pair if re.match(r"h2|__h2|__h[a-z]+2", name) else t
            yield from calls(" ".join([result or kind, *[kind] * arity]), name)

    yield from both(1, Op.HALF_NEGATE, Op.HALF_ABSOLUTE, Op.HALF_MATH)
    yield from both(
        2, Op.HALF_ADD, Op.HALF_SUBTRACT, Op.HALF_MULTIPLY, Op.HALF_DIVIDE, Op.HALF_MIN, Op.HALF_MAX
    )
    yield from both(3, Op.HALF_FUSED_MULTIPLY_ADD)
    yield from calls(f"bool {t} {t}", named(Op.HALF_COMPARE, matching="[^2]*"))
    yield from calls(f"bool {pair} {pair}", named(Op.HALF_COMPARE, matching="__hb.*"))
    yield from calls(f"{pair} {pair} {pair}", named(Op.HALF_COMPARE, matching="__h[^b]*2"))
    yield from calls(f"u32 {pair} {pair}", named(Op.HALF_COMPARE, matching=".*mask"))
    for kind in (t, pair):
        yield from calls(f"{kind} {kind} {kind}", ["a {+,-,*,/} b"])
        yield from calls(f"bool {kind} {kind}", ["a {==,!=,<,<=,>,>=} b"])
        yield from calls(f"{kind} {kind}", ["-a"])
    yield from calls(f"bool {t}", "__hisnan")
    yield from calls(f"s32 {t}", "__hisinf")
    yield from calls(f"{pair} {pair}", f"__hisnan2 __{{low,high}}2{word}2 __lowhigh2highlow")
    yield from calls(f"{t} {pair}", f"__{{low,high}}2{word} a.x a.y")
    yield from calls(f"f32 {pair}", "__{low,high}2float float(a.y)")
    yield from calls(f"f32x2 {pair}", f"__{word}22float2")
    yield from calls(f"{pair} {t}", f"__{word}2{word}2")
    yield from calls(f"{pair} {t} {t}", f"__halves2{word}2")
    yield from calls(f"{pair} {pair} {pair}", f"__{{lows,highs}}2{word}2")
    yield from calls(f"{pair} f32", f"__float2{word}2_rn")
    yield from calls(f"{pair} f32 f32", f"__floats2{word}2_rn")
    yield from calls(f"{pair} f32x2", f"__float22{word}2_rn")
    yield from conversions(Op.HALF_CONVERT, Op.HALF_CONVERT_ON_DEVICE, Op.HALF_BIT_CAST, word=word)


def collectives():
    for kind in ("s32", "f64"):
        yield from calls(f"{kind} {kind} count", ["__shfl{,_up,_down,_xor}_sync(~0u, a, b)"])
    for width in (8, 1):
        yield from calls("s32 s32 count", [f"__shfl{{,_up,_down,_xor}}_sync(~0u, a, b, {width})"])
    yield from calls("s32 s32 count", ["__shfl_sync(~0u, a, b - 20, 16)"])
    yield from calls("u32 s32", ["__{ballot,any,all,uni}_sync(~0u, a > 1)", "__match_any_sync(~0u, a)"])
    yield from calls("u32 f64", ["__match_any_sync(~0u, a)"])
    yield Case(
        "__match_all_sync: s32", "u32", ("s32",), "int same; r = __match_all_sync(~0u, a >> 2, &same) - same;"
    )
    yield from calls(
        "s32 s32", ["__reduce_{add,min,max}_sync(~0u, a)", "__syncthreads_{count,and,or}(a & 6)"]
    )
    yield from calls("u32 u32", ["__reduce_{add,min,max,and,or,xor}_sync(~0u, a)"])


def memory():
    def atomics(kind, patterns):
        for name in (name for pattern in patterns.split() for name in expand(pattern)):
            call = f"{name}(p, b, c)" if "CAS" in name else f"{name}(p, b)"
            yield Case(f"{call}: {kind}", kind, (kind,) * 3, f"*p = a; {call}; r = *p;")

    yield from atomics("u32", "atomic{Add,Sub,Min,Max,And,Or,Xor,Inc,Dec,Exch,CAS}{,_block,_system}")
    yield from atomics("s32", "atomic{Add,Sub,Min,Max,And,Or,Xor,Exch,CAS}")
    yield from atomics("u64", "atomic{Add,Min,Max,And,Or,Xor,Exch,CAS}")
    yield from atomics("s64", "atomic{Min,Max}")
    yield from atomics("u16", "atomicCAS")
    yield from atomics("f32", "atomic{Add,Exch}")
    for kind in ("f64", "f16", "f16x2", "bf16", "bf16x2"):
        yield from atomics(kind, "atomicAdd")
    for name in named(Op.STORE, Op.STORE_UNCACHED):
        yield Case(f"{name}(p, a): u32", "u32", ("u32",), f"{name}(p, a); __threadfence(); r = __ldcv(p);")
    for name in named(Op.LOAD, Op.LOAD_UNCACHED):
        yield Case(f"{name}(in): u64", "u64", (), f"r = {name}(in + 5);")


_CONSTRAINTS = {"u16": "h", "s16": "h", "u32": "r", "s32": "r", "count": "r", "u64": "l", "s64": "l", "f32": "f", "f64": "d"}  # fmt: skip


def instructions(signature, *patterns):
    """A case for each opcode, or for each text in which %0 is the result. `T` in a signature is the opcode's type."""
    for text in (text for pattern in patterns for text in expand(pattern)):
        own = re.sub("^b", "u", text.split()[0].rpartition(".")[2])
        result, *operands = signature.replace("T", own).split()
        registers = ", ".join(f"%{number}" for number in range(len(operands) + 1))
        code = text.replace("<", "{").replace(">", "}") if " " in text else f"{text} {registers};"
        inputs = ", ".join(
            f'"{_CONSTRAINTS[kind]}"({name})' for kind, name in zip(operands, "abcd", strict=False)
        )
        statement = f'asm volatile("{code}" : "={_CONSTRAINTS[result]}"(r) : {inputs});'
        yield Case(f"{code} {' '.join(operands)}", result, tuple(operands), statement)


def ptx():
    ints, words, bits, floats = "{s,u}{16,32,64}", "{s,u}{32,64}", "b{16,32,64}", "{f32,ftz.f32,f64}"
    yield from instructions("T T", "{neg,abs}.s{16,32,64}", f"{{not,cnot}}.{bits}", "brev.b{32,64}")
    yield from instructions("T T T", f"{{add,sub,min,max,mul.lo}}.{ints}", f"{{and,or,xor}}.{bits}")
    yield from instructions("T T T", f"mul.hi.{words}", "mul24.lo.{s,u}32")
    yield from instructions("T T T T", f"{{mad.lo,sad}}.{ints}", f"mad.hi.{words}", "mad24.lo.{s,u}32")
    yield from instructions(
        "u32 u32 u32 u32", "dp4a.{s,u}32.{s,u}32", "prmt.b32", "shf.{l,r}.{wrap,clamp}.b32"
    )
    yield from instructions("u32 u32 u32 u32", "vabsdiff4.u32.u32.u32.add", "lop3.b32 %0, %1, %2, %3, 0xe2;")
    yield from instructions("u32 T T", "mul.wide.{s,u}16")
    yield from instructions("u64 T T", "mul.wide.{s,u}32")
    yield from instructions("u64 T T u64", "mad.wide.{s,u}32")
    yield from instructions("T T count", "{div,rem}.{s,u}32 %0, %1, 7;", "{div,rem}.s32 %0, %1, -3;")
    yield from instructions("T T u32", f"shl.{bits}", f"shr.{ints}")
    yield from instructions("u32 T", "{popc,clz}.b{32,64}", f"bfind{{,.shiftamt}}.{words}")
    for position in ("count count", "u32 u32"):
        yield from instructions(f"T T {position}", f"bfe.{words}")
        yield from instructions(f"T T T {position}", "bfi.b{32,64}")
    for first in ("add.cc.u32 t, %1, %2", "sub.cc.u32 t, %1, %2", "mad.{lo,hi}.cc.u32 t, %1, %2, %3"):
        after = "{add,sub}c.u32 %0, t, %3;", "{add,sub}c.cc.u32 t, t, %3; addc.u32 %0, t, t;", "madc.{lo,hi}.u32 %0, %1, %3, t;"  # fmt: skip
        yield from instructions(
            "u32 u32 u32 u32", *(f"< .reg .b32 t; {first}; {second} >" for second in after)
        )
    select = "< .reg .pred p; setp.{} p, %1, %2; selp.b32 %0, 1, 0, p; >"
    for kind in ("s32", "u32", "s64", "f32", "f64"):
        tests = "eq,ne,lt,le,gt,ge" + {"u": ",lo,ls,hi,hs", "f": ",neu", "s": ""}[kind[0]]
        yield from instructions(f"u32 {kind} {kind}", select.format(f"{{{tests}}}.{kind}"))
    yield from instructions("u32 u32 u32 T", "slct.b32.{s32,f32}")
    yield from instructions("u32 u32", "cvt.{s,u}32.{s,u}{8,16} %0, %1;")
    for kind in ("s32", "u32", "s64", "u64"):
        yield from instructions(f"{kind} T", f"cvt.r{{n,z,m,p}}i.{kind}.f{{32,64}}", f"cvt.{kind}.{words}")
    yield from instructions("f32 T", f"cvt.rn.f32.{words}", "cvt.rn.f32.f64")
    yield from instructions("f64 T", f"cvt.rn.f64.{words}", "cvt.f64.f32")
    yield from instructions("T T", f"{{neg,abs,rcp.rn,sqrt.rn,rsqrt.approx}}.{floats}")
    yield from instructions("T T", "{rcp,sqrt,ex2,lg2,sin,cos}.approx{,.ftz}.f32", "tanh.approx.f32")
    yield from instructions("T T T", f"{{add,sub,mul}}{{,.rn}}.{floats}", f"{{min,max,div.rn}}.{floats}")
    yield from instructions("T T T", "div.{approx,full}.f32")
    yield from instructions("T T T T", f"{{fma,mad}}.rn.{floats}")


def ptx_collectives():
    for clamp in ("0x1f", "0x181f", "0x1800"):
        shuffle = f"shfl.sync.{{up,down,bfly,idx}}.b32 %0|p, %1, %2, {clamp}, -1;"
        yield from instructions("u32 u32 count", f"< .reg .pred p; {shuffle} @p not.b32 %0, %0; >")
    yield from instructions("u32 u32", "mov.u32 %0, %%lane{id,mask_eq,mask_lt,mask_le,mask_gt,mask_ge};")


GROUPS = {
    "integers": list(integers()),
    "reals": list(reals()),
    "mathematics": list(mathematics()),
    "half": list(narrow_floats("f16", "half")),
    "bfloat16": list(narrow_floats("bf16", "bfloat16")),
    "memory": list(memory()),
    "collectives": [*collectives(), *ptx_collectives()],
    "ptx": list(ptx()),
}
THREAD_LOCAL = ("integers", "reals", "mathematics", "half", "bfloat16", "ptx")
"""The groups whose results depend on their operands alone, so that a compiler can fold them."""
