"""The PTX that the simulator runs, as data. The functions named here are in runtime/cuda/uncuda_ptx.hpp.

A signature has a letter for each operand, a capital if it is the result: `t` the instruction's type, `s` its
last type, `w` twice as wide, `u` 32 bits, `p` a predicate, `m` an address, `g` one that is never shared,
`r` a raw register. The sources are a, b, c and d.
"""

TYPES = {
    **{f"{kind}{bits}": f"{kind.replace('b', 'u')}{bits}" for kind in "bus" for bits in (8, 16, 32, 64)},
    **{name: name for name in ("f16", "bf16", "f32", "f64")},
    "pred": "bool",
}
WIDER = {"u16": "u32", "s16": "s32", "u32": "u64", "s32": "s64"}
ROUNDINGS = {
    f"{modifier}{whole}": f"Rounding::{mode}"
    for modifier, mode in {"rn": "nearest", "rz": "zero", "rm": "down", "rp": "up"}.items()
    for whole in ("", "i")
}
_SPACES = ("global", "shared", "local", "const")
_CACHING = ("ca", "cg", "cs", "cv", "lu", "wb", "wt", "nc", "L1", "L2", "v2", "v4")
_ORDERING = ("weak", "acq_rel", "release", "sc", "cta", "gl", "gpu", "sys")
IGNORED_MODIFIERS = frozenset({"approx", "full", "ftz", "aligned", "uni", *_SPACES, *_CACHING, *_ORDERING})

_BUILT_IN_VECTORS = {"tid": "threadIdx", "ntid": "blockDim", "ctaid": "blockIdx", "nctaid": "gridDim"}
SPECIAL_REGISTERS = {
    **{
        f"%{name}.{axis}": f"::{vector}.{axis}"
        for name, vector in _BUILT_IN_VECTORS.items()
        for axis in "xyz"
    },
    "%laneid": "lane_id()",
    "%warpid": "::uncuda_sim::thread_rank() / 32",
    "%nwarpid": "64",
    "%smid": "::blockIdx.x % ::uncuda_sim::multiprocessors",
    "%nsmid": "::uncuda_sim::multiprocessors",
    "%lanemask_eq": "1u << lane_id()",
    "%lanemask_lt": "(1u << lane_id()) - 1",
    "%lanemask_le": "(2u << lane_id()) - 1",
    "%lanemask_gt": "~((2u << lane_id()) - 1)",
    "%lanemask_ge": "~((1u << lane_id()) - 1)",
    **dict.fromkeys(("%clock", "%clock64", "%globaltimer"), "::uncuda_sim::nanoseconds()"),
    "%dynamic_smem_size": "::uncuda_sim::dynamic_shared_bytes()",
    "WARP_SZ": "32",
}

_ROWS = [
    ("mov", "Tt", "a"),
    ("add", "Ttt", "a + b"),
    ("sub", "Ttt", "a - b"),
    ("add.sat", "Ttt", "clamp_to<T>(wide(a) + b)"),
    ("sub.sat", "Ttt", "clamp_to<T>(wide(a) - b)"),
    ("mul", "Ttt", "a * b"),
    ("mul.lo", "Ttt", "a * b"),
    ("mul.hi", "Ttt", "high_product(a, b)"),
    ("mul.wide", "Wtt", "W(a) * b"),
    ("mad", "Tttt", "fused(a, b, c)"),
    ("fma", "Tttt", "fused(a, b, c)"),
    ("mad.lo", "Tttt", "a * b + c"),
    ("mad.hi", "Tttt", "high_product(a, b) + c"),
    ("mad.hi.sat", "Tttt", "clamp_to<T>(wide(high_product(a, b)) + c)"),
    ("mad.wide", "Wttw", "W(a) * b + c"),
    ("mul24.lo", "Ttt", "product24(a, b)"),
    ("mul24.hi", "Ttt", "product24(a, b) >> 16"),
    ("mad24.lo", "Tttt", "product24(a, b) + c"),
    ("mad24.hi", "Tttt", "(product24(a, b) >> 16) + c"),
    ("sad", "Tttt", "c + (a < b ? b - a : a - b)"),
    ("div", "Ttt", "a / b"),
    ("rem", "Ttt", "a % b"),
    ("abs", "Tt", "magnitude(a)"),
    ("neg", "Tt", "-a"),
    ("min", "Ttt", "b < a || a != a ? b : a"),
    ("max", "Ttt", "b > a || a != a ? b : a"),
    ("copysign", "Ttt", "__builtin_copysign(b, a)"),
    ("dp4a", "Utsu", "::uncuda_sim::dot_product<8>(a, b, 0) + c"),
    ("dp2a.lo", "Utsu", "::uncuda_sim::dot_product<16>(a, b, 0) + c"),
    ("dp2a.hi", "Utsu", "::uncuda_sim::dot_product<16>(a, b, 2) + c"),
    ("vabsdiff4.add", "Ussu", "summed_distances(a, b) + c"),
    ("and", "Ttt", "a & b"),
    ("or", "Ttt", "a | b"),
    ("xor", "Ttt", "a ^ b"),
    ("not", "Tt", "complement(a)"),
    ("cnot", "Tt", "a == 0"),
    ("lop3", "Ttttu", "truth_table(a, b, c, d)"),
    ("shl", "Ttu", "wide(a) << (b < 64 ? b : 64)"),
    ("shr", "Ttu", "wide(a) >> (b < 64 ? b : 64)"),
    ("shf.l.wrap", "Tttu", "::__funnelshift_l(a, b, c)"),
    ("shf.r.wrap", "Tttu", "::__funnelshift_r(a, b, c)"),
    ("shf.clamp.l", "Tttu", "::__funnelshift_lc(a, b, c)"),
    ("shf.clamp.r", "Tttu", "::__funnelshift_rc(a, b, c)"),
    ("popc", "Ut", "__builtin_popcountll(a)"),
    ("clz", "Ut", "top_bit<T>() - find_top_bit(a)"),
    ("bfind", "Ut", "find_top_bit(a)"),
    ("bfind.shiftamt", "Ut", "find_top_bit(a) < 0 ? -1 : top_bit<T>() - find_top_bit(a)"),
    ("brev", "Tt", "::__brevll(a) >> (63 - top_bit<T>())"),
    ("bfe", "Ttuu", "extract_field(a, field_bound<T>(b), field_bound<T>(c))"),
    ("bfi", "Tttuu", "insert_field(a, b, field_bound<T>(c), field_bound<T>(d))"),
    ("prmt", "Tttt", "permute(a, b, c)"),
    ("selp", "Tttp", "c ? a : b"),
    ("slct", "Ttts", "c >= 0 ? a : b"),
    ("cvt", "Ts", "convert<T>(a, mode, whole, false)"),
    ("cvt.sat", "Ts", "convert<T>(a, mode, whole, true)"),
    ("cvt.rna.tf32", "Us", "round_to_tf32(a)"),
    *(
        (f"cvt.{kind}x2", "Uss", f"u32({kind}(a, mode).bits) << 16 | {kind}(b, mode).bits")
        for kind in ("f16", "bf16")
    ),
    ("cp.async", "mgu", "copy_async(a, b, c, c)"),
    ("cp.async", "mguu", "copy_async(a, b, c, d)"),
    ("cp.async.unless", "mgup", "copy_async(a, b, c, d ? 0 : c)"),
    ("cp.async.commit_group", "", ""),
    ("cp.async.wait_group", "u", ""),
    ("cp.async.wait_all", "", ""),
    ("cvta", "Tt", "in_shared ? T(shared_pointer(a) - generic_pointer(0)) : a"),
    ("cvta.to", "Tt", "in_shared ? T(::__cvta_generic_to_shared(generic_pointer(a))) : a"),
    ("rcp", "Tt", "T(1) / a"),
    ("sqrt", "Tt", "::std::sqrt(a)"),
    ("rsqrt", "Tt", "1 / __builtin_sqrt(a)"),
    ("sin", "Tt", "__builtin_sin(a)"),
    ("cos", "Tt", "__builtin_cos(a)"),
    ("lg2", "Tt", "__builtin_log2(a)"),
    ("ex2", "Tt", "__builtin_exp2(a)"),
    ("tanh", "Tt", "__builtin_tanh(a)"),
    ("activemask", "U", "::__activemask()"),
    ("vote.all.sync", "Ppu", "::__all_sync(b, a)"),
    ("vote.any.sync", "Ppu", "::__any_sync(b, a)"),
    ("vote.sync", "Ppu", "::__uni_sync(b, a)"),
    ("vote.ballot.sync", "Upu", "::__ballot_sync(b, a)"),
    ("match.any.sync", "Utu", "::__match_any_sync(b, a)"),
    ("bar.sync.warp", "u", "::__syncwarp(a)"),
    ("membar", "", "::__threadfence()"),
    ("fence", "", "::__threadfence()"),
    ("nanosleep", "u", "::uncuda_sim::poll()"),
    ("trap", "", "::uncuda_sim::trap()"),
    ("exit", "", "::uncuda_sim::exit_thread()"),
    ("prefetch", "m", "(void)a"),
    ("prefetchu", "m", "(void)a"),
    ("ldu", "Tm", "load<T>(a)"),
    ("ld", "Tm", "load<T>(a)"),
    *(
        (f"ld.{order}", "Tm", "(::uncuda_sim::poll(), load<T>(a))")
        for order in ("volatile", "relaxed", "acquire")
    ),
    *((f"st{order}", "mt", "store<T>(a, b)") for order in ("", ".volatile", ".relaxed")),
]


def _key(name: str, *modifiers: str) -> str:
    return ".".join([name, *sorted(modifier for modifier in modifiers if modifier)])


for _carry_in, _carry_out in (("", "cc"), ("c", ""), ("c", "cc")):
    _flags = f"{int(bool(_carry_in))}, {int(bool(_carry_out))}"
    _ROWS += [
        (_key(f"add{_carry_in}", _carry_out), "Ttt", f"add_with_carry(a, b, {_flags})"),
        (_key(f"sub{_carry_in}", _carry_out), "Ttt", f"subtract_with_borrow(a, b, {_flags})"),
        (_key(f"mad{_carry_in}", "lo", _carry_out), "Tttt", f"add_with_carry(T(a * b), c, {_flags})"),
        (
            _key(f"mad{_carry_in}", "hi", _carry_out),
            "Tttt",
            f"add_with_carry(high_product(a, b), c, {_flags})",
        ),
    ]

_COMPARISONS = {
    **{"eq": "a == b", "ne": "a < b || a > b", "lt": "a < b", "le": "a <= b", "gt": "a > b", "ge": "a >= b"},
    **{"lo": "a < b", "ls": "a <= b", "hi": "a > b", "hs": "a >= b"},
    **{"equ": "!(a < b || a > b)", "neu": "a != b", "ltu": "!(a >= b)", "leu": "!(a > b)"},
    **{"gtu": "!(a <= b)", "geu": "!(a < b)", "num": "a == a && b == b", "nan": "a != a || b != b"},
}
for _name, _test in _COMPARISONS.items():
    _ROWS += [
        (_key("setp", _name), "Ptt", f"Pair<bool>{{{_test}, !({_test})}}"),
        (_key("set", _name), "Tss", f"({_test}) ? truth<T>() : T(0)"),
        *(
            (
                _key("setp", _name, word),
                "Pttp",
                f"Pair<bool>{{bool(({_test}) {op} c), bool(!({_test}) {op} c)}}",
            )
            for word, op in {"and": "&", "or": "|", "xor": "^"}.items()
        ),
    ]

for _mode in ("up", "down", "bfly", "idx"):
    _ROWS += [
        (_key("shfl", "sync", _mode), "Uuuuu", f"shuffle(ShuffleMode::{_mode}, a, b, c, d)"),
        (_key("shfl", _mode), "Uuuu", f"shuffle(ShuffleMode::{_mode}, a, b, c, ::__activemask())"),
    ]
_ROWS += [
    (_key("redux", "sync", name), "Ttu", f"::__reduce_{name}_sync(b, a)")
    for name in ("add", "min", "max", "and", "or", "xor")
]
for _name in ("bar", "barrier"):
    _ROWS += [
        (f"{_name}.sync", "u", "::uncuda_sim::barrier(::uncuda_sim::Site(-1))"),
        (f"{_name}.sync", "uu", "::uncuda_sim::named_barrier(a, b, true, ::uncuda_sim::Site())"),
        (f"{_name}.arrive", "uu", "::uncuda_sim::named_barrier(a, b, false, ::uncuda_sim::Site())"),
    ]
for _order in ("", "relaxed", "acquire"):
    _ROWS.append((_key("atom", "cas", _order), "Tmtt", "::uncuda_sim::compare_and_swap((T *)a, b, c)"))
    for _name in ("add", "min", "max", "and", "or", "xor", "inc", "dec", "exch"):
        _update = f"::uncuda_sim::atomic_{_name}((T *)a, b)"
        _ROWS += [(_key("atom", _name, _order), "Tmt", _update), (_key("red", _name, _order), "mt", _update)]

INSTRUCTIONS: dict[str, list[tuple[str, str]]] = {}
for _name, _signature, _expression in _ROWS:
    INSTRUCTIONS.setdefault(_name, []).append((_signature, _expression))
