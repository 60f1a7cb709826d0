// A 16-bit floating-point type, its pair, and the functions that every front has for them.
// The including header defines NARROW and NARROW2 (the types), NARROW_RAW and NARROW2_RAW, NARROW_MANTISSA,
// and NARROW_NAME(before, after), which pastes the type's word into a function's name.
// Arithmetic is done in double and rounded once.

struct alignas(2) NARROW_RAW {
    unsigned short x;
};
struct alignas(4) NARROW2_RAW {
    unsigned short x, y;
};

struct alignas(2) NARROW {
    unsigned short __x;
    NARROW() = default;
    constexpr NARROW(NARROW_RAW raw) : __x(raw.x) {}
    template <class Number, std::enable_if_t<std::is_arithmetic<Number>::value || std::is_enum<Number>::value, int> = 0>
    NARROW(Number value) : __x(uncuda_sim::encode<NARROW_MANTISSA>(uncuda_sim::sticky_double(value))) {}
    template <class Other, class = decltype(Other::__x), class = std::enable_if_t<!std::is_same<Other, NARROW>::value>>
    explicit NARROW(Other other) : NARROW(float(other)) {}
    operator NARROW_RAW() const { return {__x}; }
    operator float() const { return uncuda_sim::decode<NARROW_MANTISSA>(__x); }
    template <class Integer,
              std::enable_if_t<std::is_integral<Integer>::value && !std::is_same<Integer, bool>::value, int> = 0>
    explicit operator Integer() const {
        return uncuda_sim::to_integer<Integer>(uncuda_sim::Rounding::zero, operator float());
    }
};

struct alignas(4) NARROW2 {
    NARROW x, y;
    NARROW2() = default;
    constexpr NARROW2(const NARROW &low, const NARROW &high) : x(low), y(high) {}
    constexpr NARROW2(NARROW2_RAW raw) : x(NARROW_RAW{raw.x}), y(NARROW_RAW{raw.y}) {}
    operator NARROW2_RAW() const { return {x.__x, y.__x}; }
};

#define NARROW_UNARY(name, name2, result) \
    inline NARROW name(NARROW value) {    \
        double x = float(value);          \
        return result;                    \
    }                                     \
    inline NARROW2 name2(NARROW2 pair) { return {name(pair.x), name(pair.y)}; }
#define NARROW_SCALAR(name, result)                 \
    inline NARROW name(NARROW left, NARROW right) { \
        double x = float(left), y = float(right);   \
        return result;                              \
    }
#define NARROW_PAIRED(name, name2) \
    inline NARROW2 name2(NARROW2 left, NARROW2 right) { return {name(left.x, right.x), name(left.y, right.y)}; }
#define NARROW_BINARY(name, name2, result) \
    NARROW_SCALAR(name, result)            \
    NARROW_PAIRED(name, name2)
#define NARROW_TERNARY(name, name2, result)                                                 \
    inline NARROW name(NARROW left, NARROW right, NARROW addend) {                          \
        double x = uncuda_sim::sticky_sum(double(float(left)) * float(right), float(addend)); \
        return result;                                                                      \
    }                                                                                       \
    inline NARROW2 name2(NARROW2 left, NARROW2 right, NARROW2 addend) {                     \
        return {name(left.x, right.x, addend.x), name(left.y, right.y, addend.y)};          \
    }
#define NARROW_OPERATOR(op, name, name2)                                                                  \
    NARROW_BINARY(name, name2, x op y)                                                                    \
    inline NARROW operator op(const NARROW &left, const NARROW &right) { return name(left, right); }      \
    inline NARROW2 operator op(const NARROW2 &left, const NARROW2 &right) { return name2(left, right); }  \
    inline NARROW &operator op##=(NARROW &left, const NARROW &right) { return left = name(left, right); } \
    inline NARROW2 &operator op##=(NARROW2 &left, const NARROW2 &right) { return left = name2(left, right); }
#define NARROW_TEST(name, result)                                        \
    inline bool __h##name(NARROW left, NARROW right) {                   \
        float x = left, y = right;                                       \
        return result;                                                   \
    }                                                                    \
    inline NARROW2 __h##name##2(NARROW2 left, NARROW2 right) {           \
        return {__h##name(left.x, right.x), __h##name(left.y, right.y)}; \
    }                                                                    \
    inline bool __hb##name##2(NARROW2 left, NARROW2 right) {             \
        return __h##name(left.x, right.x) && __h##name(left.y, right.y); \
    }
#define NARROW_COMPARISON(op, name, ordered, spelled_as)                                                      \
    NARROW_TEST(name, ordered)                                                                                \
    NARROW_TEST(name##u, (ordered) || x != x || y != y)                                                       \
    inline bool operator op(const NARROW &left, const NARROW &right) { return __h##spelled_as(left, right); } \
    inline bool operator op(const NARROW2 &left, const NARROW2 &right) { return __hb##spelled_as##2(left, right); }

NARROW_OPERATOR(+, __hadd, __hadd2)
NARROW_OPERATOR(-, __hsub, __hsub2)
NARROW_OPERATOR(*, __hmul, __hmul2)
NARROW_OPERATOR(/, __hdiv, __h2div)
NARROW_TERNARY(__hfma, __hfma2, x)
NARROW_SCALAR(__hmax, x == y ? (std::signbit(x) ? y : x) : ::fmax(x, y))
NARROW_SCALAR(__hmin, x == y ? (std::signbit(x) ? x : y) : ::fmin(x, y))
NARROW_COMPARISON(==, eq, x == y, eq)
NARROW_COMPARISON(!=, ne, x<y || x> y, neu)
NARROW_COMPARISON(<, lt, x < y, lt)
NARROW_COMPARISON(<=, le, x <= y, le)
NARROW_COMPARISON(>, gt, x > y, gt)
NARROW_COMPARISON(>=, ge, x >= y, ge)
NARROW_UNARY(__hneg, __hneg2, -x)
NARROW_UNARY(__habs, __habs2, ::fabs(x))
NARROW_UNARY(hrcp, h2rcp, 1 / x)
NARROW_UNARY(hrsqrt, h2rsqrt, 1 / ::sqrt(x))
#define NARROW_MATH(name) NARROW_UNARY(h##name, h2##name, ::name(x))
NARROW_MATH(ceil)
NARROW_MATH(floor)
NARROW_MATH(rint)
NARROW_MATH(trunc)
NARROW_MATH(sqrt)
NARROW_MATH(sin)
NARROW_MATH(cos)
NARROW_MATH(exp)
NARROW_MATH(exp2)
NARROW_MATH(exp10)
NARROW_MATH(log)
NARROW_MATH(log2)
NARROW_MATH(log10)

inline NARROW operator+(const NARROW &value) { return value; }
inline NARROW operator-(const NARROW &value) { return __hneg(value); }
inline NARROW2 operator-(const NARROW2 &pair) { return __hneg2(pair); }
inline NARROW &operator++(NARROW &value) { return value += NARROW(1); }
inline NARROW &operator--(NARROW &value) { return value -= NARROW(1); }
inline NARROW operator++(NARROW &value, int) {
    NARROW old = value;
    return ++value, old;
}
inline NARROW operator--(NARROW &value, int) {
    NARROW old = value;
    return --value, old;
}
inline bool __hisnan(NARROW value) { return __builtin_isnan(float(value)); }
inline NARROW2 __hisnan2(NARROW2 pair) { return {__hisnan(pair.x), __hisnan(pair.y)}; }
inline int __hisinf(NARROW value) {
    return !__builtin_isinf(float(value)) ? 0 : UNCUDA_AMD || float(value) > 0 ? 1 : -1;
}

inline NARROW NARROW_NAME(__float2, )(float value) { return value; }
inline float NARROW_NAME(__, 2float)(NARROW value) { return value; }
inline NARROW2 NARROW_NAME(__float22, 2_rn)(float2 pair) { return {pair.x, pair.y}; }
inline float2 NARROW_NAME(__, 22float2)(NARROW2 pair) { return make_float2(pair.x, pair.y); }
inline NARROW2 NARROW_NAME(__halves2, 2)(NARROW low, NARROW high) { return {low, high}; }
inline NARROW NARROW_NAME(__low2, )(NARROW2 pair) { return pair.x; }
inline NARROW NARROW_NAME(__high2, )(NARROW2 pair) { return pair.y; }
inline NARROW2 NARROW_NAME(__low2, 2)(NARROW2 pair) { return {pair.x, pair.x}; }
inline NARROW2 NARROW_NAME(__high2, 2)(NARROW2 pair) { return {pair.y, pair.y}; }
inline NARROW2 NARROW_NAME(__lows2, 2)(NARROW2 first, NARROW2 second) { return {first.x, second.x}; }
inline NARROW2 NARROW_NAME(__highs2, 2)(NARROW2 first, NARROW2 second) { return {first.y, second.y}; }
inline NARROW2 __lowhigh2highlow(NARROW2 pair) { return {pair.y, pair.x}; }
inline float __low2float(NARROW2 pair) { return pair.x; }
inline float __high2float(NARROW2 pair) { return pair.y; }
inline short NARROW_NAME(__, _as_short)(NARROW value) { return value.__x; }
inline unsigned short NARROW_NAME(__, _as_ushort)(NARROW value) { return value.__x; }
inline NARROW NARROW_NAME(__short_as_, )(short bits) { return NARROW_RAW{static_cast<unsigned short>(bits)}; }
inline NARROW NARROW_NAME(__ushort_as_, )(unsigned short bits) { return NARROW_RAW{bits}; }

// ROCm 6.3 has these for half only.
#if !UNCUDA_AMD || NARROW_MANTISSA == 10
#define NARROW_FROM(suffix, mode, name, Number)                                                    \
    inline NARROW NARROW_NAME(__##name##2, _##suffix)(Number value) {                              \
        const double exact = uncuda_sim::sticky_double(value);                                     \
        return NARROW_RAW{uncuda_sim::encode<NARROW_MANTISSA>(exact, uncuda_sim::Rounding::mode)}; \
    }
#define NARROW_TO(suffix, mode, name, Integer)                                                                    \
    inline Integer NARROW_NAME(__, 2##name##_##suffix)(NARROW value) {                                            \
        return uncuda_sim::to_integer<Integer>(uncuda_sim::Rounding::mode, float(value));                         \
    }
#define NARROW_INTEGER(name, Integer)            \
    UNCUDA_ROUNDINGS(NARROW_FROM, name, Integer) \
    UNCUDA_ROUNDINGS(NARROW_TO, name, Integer)
UNCUDA_ROUNDINGS(NARROW_FROM, float, float)
NARROW_INTEGER(short, short)
NARROW_INTEGER(ushort, unsigned short)
NARROW_INTEGER(int, int)
NARROW_INTEGER(uint, unsigned)
NARROW_INTEGER(ll, long long)
NARROW_INTEGER(ull, unsigned long long)
inline NARROW2 NARROW_NAME(__float2, 2_rn)(float value) { return {value, value}; }
inline NARROW2 NARROW_NAME(__floats2, 2_rn)(float low, float high) { return {low, high}; }
inline NARROW2 NARROW_NAME(make_, 2)(NARROW low, NARROW high) { return {low, high}; }
NARROW_BINARY(__hadd_sat, __hadd2_sat, uncuda_sim::unit_interval(x + y))
NARROW_BINARY(__hsub_sat, __hsub2_sat, uncuda_sim::unit_interval(x - y))
NARROW_BINARY(__hmul_sat, __hmul2_sat, uncuda_sim::unit_interval(x *y))
NARROW_TERNARY(__hfma_sat, __hfma2_sat, uncuda_sim::unit_interval(x))
NARROW_SCALAR(__hmax_nan, x != x || y != y ? NAN : float(__hmax(left, right)))
NARROW_SCALAR(__hmin_nan, x != x || y != y ? NAN : float(__hmin(left, right)))
#ifdef UNCUDA_MASKLESS_SHUFFLES
UNCUDA_MASKLESS_SHUFFLES(NARROW)
UNCUDA_MASKLESS_SHUFFLES(NARROW2)
#endif
#endif

// And these for bfloat16 only.
#if !UNCUDA_AMD || NARROW_MANTISSA == 7
inline NARROW NARROW_NAME(__double2, )(double value) { return value; }
NARROW_PAIRED(__hmax, __hmax2)
NARROW_PAIRED(__hmin, __hmin2)
#endif

#if !UNCUDA_AMD
NARROW_BINARY(__hadd_rn, __hadd2_rn, x + y)
NARROW_BINARY(__hsub_rn, __hsub2_rn, x - y)
NARROW_BINARY(__hmul_rn, __hmul2_rn, x *y)
NARROW_TERNARY(__hfma_relu, __hfma2_relu, x < 0 ? 0 : x)
NARROW_PAIRED(__hmax_nan, __hmax2_nan)
NARROW_PAIRED(__hmin_nan, __hmin2_nan)
#define NARROW_MASK(name)                                                                       \
    inline unsigned __h##name##2_mask(NARROW2 left, NARROW2 right) {                            \
        return 0xffffu * __h##name(left.x, right.x) | 0xffff0000u * __h##name(left.y, right.y); \
    }
NARROW_MASK(eq) NARROW_MASK(equ)
NARROW_MASK(ne) NARROW_MASK(neu)
NARROW_MASK(lt) NARROW_MASK(ltu)
NARROW_MASK(le) NARROW_MASK(leu)
NARROW_MASK(gt) NARROW_MASK(gtu)
NARROW_MASK(ge) NARROW_MASK(geu)
NARROW_MATH(tanh)
NARROW_UNARY(htanh_approx, h2tanh_approx, ::tanh(x))
#ifdef __CUDACC__
UNCUDA_MASKED_SHUFFLES(NARROW)
UNCUDA_MASKED_SHUFFLES(NARROW2)
UNCUDA_ATOMIC(atomicAdd, add, NARROW, UNCUDA_YIELDING)
UNCUDA_ATOMIC(atomicAdd, add, NARROW2, UNCUDA_YIELDING)
#endif
#endif

#undef NARROW
#undef NARROW2
#undef NARROW_RAW
#undef NARROW2_RAW
#undef NARROW_MANTISSA
#undef NARROW_NAME
