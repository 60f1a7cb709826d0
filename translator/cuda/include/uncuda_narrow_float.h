// The types and intrinsics of half or of bfloat16. The includer defines the macros that tell the two apart:
// UNCUDA_T and UNCUDA_T2, a number and a pair, and UNCUDA_WORD(before, after), a name with `half` or `bfloat16` in it.

namespace uncuda_device {
unsigned short UNCUDA_WORD(, _bits)(float) UNCUDA_MARK("intrinsic:" UNCUDA_TEXT(UNCUDA_WORD(uncuda_, _bits)));
unsigned short UNCUDA_WORD(, _bits)(double) UNCUDA_MARK("intrinsic:" UNCUDA_TEXT(UNCUDA_WORD(uncuda_, _bits)));
float UNCUDA_WORD(, _value)(unsigned short) UNCUDA_MARK("intrinsic:" UNCUDA_TEXT(UNCUDA_WORD(uncuda_, _value)));
}  // namespace uncuda_device

#define UNCUDA_RAW(T) UNCUDA_PASTE(T, _raw)
#define UNCUDA_FROM(Number, real) UNCUDA_T(Number value) : bits(uncuda_device::UNCUDA_WORD(, _bits)(real)) {}
struct alignas(2) UNCUDA_RAW(UNCUDA_T) { unsigned short x; };
struct alignas(4) UNCUDA_RAW(UNCUDA_T2) { unsigned short x, y; };

struct alignas(2) UNCUDA_T {
    unsigned short bits;
    UNCUDA_T() = default;
    constexpr UNCUDA_T(UNCUDA_RAW(UNCUDA_T) raw) : bits(raw.x) {}
    UNCUDA_FROM(float, value) UNCUDA_FROM(double, value)
    UNCUDA_FROM(int, float(value)) UNCUDA_FROM(long, float(value)) UNCUDA_FROM(long long, float(value))
    UNCUDA_FROM(unsigned, float(value)) UNCUDA_FROM(unsigned long, float(value)) UNCUDA_FROM(unsigned long long, float(value))
    operator UNCUDA_RAW(UNCUDA_T)() const { return {bits}; }
    operator float() const { return uncuda_device::UNCUDA_WORD(, _value)(bits); }
};

struct alignas(4) UNCUDA_T2 {
    UNCUDA_T x, y;
    UNCUDA_T2() = default;
    constexpr UNCUDA_T2(UNCUDA_T low, UNCUDA_T high) : x(low), y(high) {}
    constexpr UNCUDA_T2(UNCUDA_RAW(UNCUDA_T2) raw) : x(UNCUDA_RAW(UNCUDA_T){raw.x}), y(UNCUDA_RAW(UNCUDA_T){raw.y}) {}
    operator UNCUDA_RAW(UNCUDA_T2)() const { return {x.bits, y.bits}; }
};

// Operators.

#define UNCUDA_OPERATOR(symbol, T, name)                       \
    T operator symbol(T, T) UNCUDA_INTRINSIC(name);            \
    inline T &operator symbol##=(T &a, T b) { return a = a symbol b; }
UNCUDA_OPERATOR(+, UNCUDA_T, __hadd) UNCUDA_OPERATOR(+, UNCUDA_T2, __hadd2)
UNCUDA_OPERATOR(-, UNCUDA_T, __hsub) UNCUDA_OPERATOR(-, UNCUDA_T2, __hsub2)
UNCUDA_OPERATOR(*, UNCUDA_T, __hmul) UNCUDA_OPERATOR(*, UNCUDA_T2, __hmul2)
UNCUDA_OPERATOR(/, UNCUDA_T, __hdiv) UNCUDA_OPERATOR(/, UNCUDA_T2, __h2div)
UNCUDA_T operator-(UNCUDA_T) UNCUDA_INTRINSIC(__hneg);
UNCUDA_T2 operator-(UNCUDA_T2) UNCUDA_INTRINSIC(__hneg2);
inline UNCUDA_T operator+(UNCUDA_T a) { return a; }
inline UNCUDA_T2 operator+(UNCUDA_T2 a) { return a; }
inline UNCUDA_T &operator++(UNCUDA_T &a) { return a += UNCUDA_T(1); }
inline UNCUDA_T &operator--(UNCUDA_T &a) { return a -= UNCUDA_T(1); }
inline UNCUDA_T operator++(UNCUDA_T &a, int) { const UNCUDA_T old = a; ++a; return old; }
inline UNCUDA_T operator--(UNCUDA_T &a, int) { const UNCUDA_T old = a; --a; return old; }

#define UNCUDA_TEST(name)                                                            \
    bool __h##name(UNCUDA_T, UNCUDA_T), __hb##name##2(UNCUDA_T2, UNCUDA_T2);         \
    UNCUDA_T2 __h##name##2(UNCUDA_T2, UNCUDA_T2);                                    \
    unsigned __h##name##2_mask(UNCUDA_T2, UNCUDA_T2);
#define UNCUDA_COMPARISON(symbol, name, same)                                        \
    UNCUDA_TEST(name) UNCUDA_TEST(name##u)                                           \
    bool operator symbol(UNCUDA_T, UNCUDA_T) UNCUDA_INTRINSIC(__h##same);            \
    bool operator symbol(UNCUDA_T2, UNCUDA_T2) UNCUDA_INTRINSIC(__hb##same##2);
UNCUDA_COMPARISON(==, eq, eq) UNCUDA_COMPARISON(!=, ne, neu) UNCUDA_COMPARISON(<, lt, lt)
UNCUDA_COMPARISON(<=, le, le) UNCUDA_COMPARISON(>, gt, gt) UNCUDA_COMPARISON(>=, ge, ge)

// Arithmetic, each for a number and for a pair.

#define UNCUDA_UNARY(one, two) UNCUDA_T one(UNCUDA_T); UNCUDA_T2 two(UNCUDA_T2);
#define UNCUDA_BINARY(name, kind) UNCUDA_T name##kind(UNCUDA_T, UNCUDA_T); UNCUDA_T2 name##2##kind(UNCUDA_T2, UNCUDA_T2);
#define UNCUDA_FMA(kind) UNCUDA_T __hfma##kind(UNCUDA_T, UNCUDA_T, UNCUDA_T); UNCUDA_T2 __hfma2##kind(UNCUDA_T2, UNCUDA_T2, UNCUDA_T2);
#define UNCUDA_MATH(name) UNCUDA_UNARY(h##name, h2##name)
UNCUDA_BINARY(__hadd, ) UNCUDA_BINARY(__hadd, _rn) UNCUDA_BINARY(__hadd, _sat)
UNCUDA_BINARY(__hsub, ) UNCUDA_BINARY(__hsub, _rn) UNCUDA_BINARY(__hsub, _sat)
UNCUDA_BINARY(__hmul, ) UNCUDA_BINARY(__hmul, _rn) UNCUDA_BINARY(__hmul, _sat)
UNCUDA_BINARY(__hmin, ) UNCUDA_BINARY(__hmin, _nan) UNCUDA_BINARY(__hmax, ) UNCUDA_BINARY(__hmax, _nan)
UNCUDA_FMA() UNCUDA_FMA(_sat) UNCUDA_FMA(_relu)
UNCUDA_UNARY(__hneg, __hneg2) UNCUDA_UNARY(__habs, __habs2)
UNCUDA_MATH(ceil) UNCUDA_MATH(floor) UNCUDA_MATH(rint) UNCUDA_MATH(trunc) UNCUDA_MATH(rcp) UNCUDA_MATH(sqrt)
UNCUDA_MATH(rsqrt) UNCUDA_MATH(sin) UNCUDA_MATH(cos) UNCUDA_MATH(tanh) UNCUDA_MATH(tanh_approx) UNCUDA_MATH(exp)
UNCUDA_MATH(exp2) UNCUDA_MATH(exp10) UNCUDA_MATH(log) UNCUDA_MATH(log2) UNCUDA_MATH(log10)
UNCUDA_T __hdiv(UNCUDA_T, UNCUDA_T);
UNCUDA_T2 __h2div(UNCUDA_T2, UNCUDA_T2), __hisnan2(UNCUDA_T2);
bool __hisnan(UNCUDA_T);
int __hisinf(UNCUDA_T);

// Conversions, and making and taking apart pairs.

#define UNCUDA_INTEGER(mode, word, Integer)                 \
    UNCUDA_T UNCUDA_WORD(__##word##2, _##mode)(Integer);    \
    Integer UNCUDA_WORD(__, 2##word##_##mode)(UNCUDA_T);
#define UNCUDA_ROUNDED(mode, ...)                                                                  \
    UNCUDA_T UNCUDA_WORD(__float2, _##mode)(float);                                                \
    UNCUDA_INTEGER(mode, short, short) UNCUDA_INTEGER(mode, ushort, unsigned short)                \
    UNCUDA_INTEGER(mode, int, int) UNCUDA_INTEGER(mode, uint, unsigned)                            \
    UNCUDA_INTEGER(mode, ll, long long) UNCUDA_INTEGER(mode, ull, unsigned long long)
UNCUDA_EACH_ROUNDING(UNCUDA_ROUNDED)
UNCUDA_T UNCUDA_WORD(__float2, )(float), UNCUDA_WORD(__double2, )(double);
UNCUDA_T UNCUDA_WORD(__short_as_, )(short), UNCUDA_WORD(__ushort_as_, )(unsigned short);
UNCUDA_T UNCUDA_WORD(__low2, )(UNCUDA_T2), UNCUDA_WORD(__high2, )(UNCUDA_T2);
short UNCUDA_WORD(__, _as_short)(UNCUDA_T);
unsigned short UNCUDA_WORD(__, _as_ushort)(UNCUDA_T);
float UNCUDA_WORD(__, 2float)(UNCUDA_T), __low2float(UNCUDA_T2), __high2float(UNCUDA_T2);
float2 UNCUDA_WORD(__, 22float2)(UNCUDA_T2);
UNCUDA_T2 UNCUDA_WORD(__float2, 2_rn)(float), UNCUDA_WORD(__floats2, 2_rn)(float, float), UNCUDA_WORD(__float22, 2_rn)(float2);
UNCUDA_T2 UNCUDA_WORD(__low2, 2)(UNCUDA_T2), UNCUDA_WORD(__high2, 2)(UNCUDA_T2), __lowhigh2highlow(UNCUDA_T2);
UNCUDA_T2 UNCUDA_WORD(__lows2, 2)(UNCUDA_T2, UNCUDA_T2), UNCUDA_WORD(__highs2, 2)(UNCUDA_T2, UNCUDA_T2);
UNCUDA_T2 UNCUDA_WORD(__halves2, 2)(UNCUDA_T, UNCUDA_T);
UNCUDA_T2 UNCUDA_WORD(make_, 2)(UNCUDA_T, UNCUDA_T) UNCUDA_MARK("intrinsic:" UNCUDA_TEXT(UNCUDA_WORD(__halves2, 2)));

UNCUDA_DECLARE_SHUFFLES(UNCUDA_T) UNCUDA_DECLARE_SHUFFLES(UNCUDA_T2)
UNCUDA_T atomicAdd(UNCUDA_T *, UNCUDA_T);
UNCUDA_T2 atomicAdd(UNCUDA_T2 *, UNCUDA_T2);

#undef UNCUDA_T
#undef UNCUDA_T2
#undef UNCUDA_WORD
