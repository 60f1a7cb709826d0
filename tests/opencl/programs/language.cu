// C++ in device code. Each case runs on the device and on the host, where g++ compiles the same text.
#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>
#include <initializer_list>
#include <limits>
#include <type_traits>
#include <utility>

#define BOTH __host__ __device__
#define CASE(name) BOTH long long name(int n)
#define LARGER(a, b) ({ __typeof__(a) a_ = (a); __typeof__(b) b_ = (b); a_ > b_ ? a_ : b_; })
#define COUNT_DOWN(i, from) for (i = (from); i > 0;)

namespace shapes {
struct Counter {
    int count = 3;
    int steps[2] = {1, 2};
    BOTH Counter &operator+=(int by) { count += by * steps[1]; return *this; }
    BOTH explicit operator bool() const { return count > 9; }
};
struct Shape {
    int sides;
    BOTH Shape() : Shape(4) {}
    BOTH Shape(int sides) : sides(sides) {}
    BOTH int corners(int each = 2) const { return sides * each; }
};
struct Prism : Shape {
    Counter layers;
    Shape caps[2];
    const int &source;
    BOTH Prism(const int &n) : Shape(n), source(n) {}
};
}  // namespace shapes

template <class T, int N> struct Stack {
    T items[N];
    int top;
    BOTH Stack() : top(0) {}
    BOTH void push(const T &item) { items[top++] = item; }
    BOTH T &peek() { return items[top - 1]; }
    template <int Back> BOTH T below() const { return items[top - Back]; }
    BOTH T second() const { return below<2>(); }
};
struct Holder { Stack<short, 4> stack; };
template <class T> struct Base { T kept; BOTH Base(T kept) : kept(kept) {} BOTH T twice() const { return 2 * kept; } };
template <class T> struct Derived : Base<T> { T more; BOTH Derived(T n) : Base<T>(n + 1), more(n) {} };
template <class Self> struct Doubles { BOTH int doubled() const { return 2 * static_cast<const Self *>(this)->get(); } };
struct Seven : Doubles<Seven> { int n; BOTH int get() const { return 7 * n; } };
struct Copied { int n; BOTH Copied(int n) : n(n) {} BOTH Copied(const Copied &other) : n(other.n + 1) {} };
struct Assigned { int n; BOTH void operator=(const Assigned &other) { n += other.n; } };
struct Outer { Copied copied[2]; Assigned assigned; };
struct Inside { int cells[3], *at; BOTH Inside() : at(cells + 1) {} };
struct Logs { int *log, digit; BOTH ~Logs() { *log = 10 * *log + digit; } };
struct Span { int *first, *last; BOTH int *begin() const { return first; } BOTH int *end() const { return last; } };
struct Mixed { char tag; union { int whole; unsigned char bytes[4]; }; bool flag; struct { short low, high; } pair; };
struct Bits { unsigned low : 3; int middle : 5; unsigned high : 20; };
#pragma pack(push, 1)
struct Packed { char tag; int value; };
#pragma pack(pop)
struct alignas(32) Wide { char tag; alignas(8) int value; };
enum Color { red, green = 5, blue };
enum class Level : unsigned char { low = 1, high = 200 };
template <class T> constexpr T scale = T(5);
constexpr int factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }
static const int primes[] = {2, 3, 5, 7, 11};
template <class... Terms> BOTH long long total(Terms... terms) { return (terms + ... + 0); }
template <int N> BOTH int unrolled(int n) { if constexpr (N == 0) return n; else return unrolled<N - 1>(3 * n + N); }
BOTH inline int triple(int n) { return 3 * n; }
template <int (*Function)(int)> BOTH int through(int n) { return Function(n); }
BOTH int corner(int grid[][3], int row) { return (grid + row)[0][2]; }
BOTH int &either(bool first, int &a, int &b) { return first ? a : b; }
BOTH int by_value(Copied copied) { return copied.n; }

CASE(classes) {
    shapes::Prism prism(n);
    (prism.layers += n) += 1;
    return prism.corners() + 100 * prism.caps[1].corners(3) + 10000 * prism.layers.count + bool(prism.layers) + prism.source;
}
CASE(class_templates) {
    Holder holder;
    holder.stack.push(n);
    holder.stack.push(9);
    holder.stack.peek()++;
    Derived<int> derived(n);
    Seven seven;
    seven.n = n;
    return holder.stack.second() + 100 * holder.stack.peek() + 10000 * (derived.twice() + derived.more) + seven.doubled();
}
CASE(construction) {
    Copied first(n), second = first;
    Inside inside;
    *inside.at = n;
    shapes::Shape list[3] = {n, {5}};
    shapes::Counter counter{};
    Outer outer = {{n, 1}, {n}}, again = outer;
    again = outer;
    return 100000 * (Outer(again).copied[0].n + again.assigned.n) + by_value(second) + 100 * inside.cells[1] + 1000 * (list[0].sides + list[1].sides * list[2].sides) + counter.count;
}
BOTH int leave_early(int n, int *log) {
    Logs outer{log, 1};
    for (int turn = 2; turn < 5; ++turn) {
        Logs inner{log, turn};
        if (turn == n) continue;
        if (turn + 2 == n) return *log;
    }
    return -1;
}
CASE(destruction) {
    int log = 0;
    const long long result = leave_early(n, &log);
    return 100000 * result + log;
}
CASE(aggregates) {
    Mixed mixed = {'a', {n}, true, 3, 4}, none = {};
    int grid[2][3] = {1, 2, 3, 4, n};
    char text[8] = "a\n\x7f";
    mixed.flag |= 2;
    auto [low, high] = mixed.pair;
    return mixed.bytes[0] + 7 * mixed.flag + low * high + none.whole + corner(grid, 0) + grid[1][1] + grid[1][2] + text[1] * text[2] + text[5];
}
CASE(layouts) {
    Bits bits = {};
    bits.low = n;
    bits.middle = -n;
    bits.high += 77;
    const int before = bits.low++;
    Packed packed[2] = {{1, n}, {2, 3 * n}};
    Wide wide = {1, n};
    int read, further;
    memcpy(&read, (char *)packed + 6, sizeof read);
    memcpy(&further, (char *)&wide + 8, sizeof further);
    return before + 10 * bits.low + 100 * bits.middle + 10000 * bits.high + read + further + sizeof wide;
}
struct Header { int size; unsigned kind : 4, : 3, is_last : 1; int step : 24; unsigned next : 9; float scale; };
CASE(bit_fields_in_braces) {
    int count = n;
    const Bits listed[] = {{5, -3, 70000}, {unsigned(n)}, {.middle = n - 4, .high = 9}};
    const Header full = {n, 9, 1, -count++, 300, 2.f}, named = {.is_last = 1, .scale = 3.f};
    enum Side { NORTH, EAST, SOUTH, WEST };
    const struct { Side side : 2; unsigned steps : 6; } move = {WEST, unsigned(n)};
    long long sum = count + 10 * move.side + move.steps;
    for (const Bits &bits : listed) sum = 7 * sum + bits.low + 10 * bits.middle + 100LL * bits.high;
    for (const Header &one : {full, named})
        sum = 7 * sum + one.size + 3 * one.kind + 50 * one.is_last + 100 * one.step + one.next + int(one.scale);
    return sum;
}
CASE(lambdas) {
    int sum = 0, table[2] = {n, 2 * n};
    auto add = [&sum, table, step = n + 1](auto value) { sum += value * table[1] + step; };
    auto count = [n]() mutable { return ++n; };
    table[1] = 0;
    add(2);
    add(1.5f);
    count();
    return [&] { return [=] { return sum; }() + 1000 * count(); }();
}
template <class T> struct View {
    T *first, *last;
    __host__ __device__ T *begin() const { return first; }
    __host__ __device__ T *end() const { return last; }
    __host__ __device__ T *end() { return last + 1; }
};
struct Halved {
    int cells[2];
    __host__ __device__ const int *begin() const { return cells + 1; }
    __host__ __device__ int *begin() { return cells; }
    __host__ __device__ const int *end() const { return cells + 2; }
    __host__ __device__ int *end() { return cells + 2; }
};
struct Strided {
    struct Place {
        int at;
        __host__ __device__ int operator*() const { return at; }
        __host__ __device__ Place &operator++() { return at += 3, *this; }
        __host__ __device__ bool operator!=(const Place &other) const { return at < other.at; }
    };
    int from, to;
    __host__ __device__ Place begin() const { return {from}; }
    __host__ __device__ Place end() const { return {to}; }
};
CASE(ranges) {
    int cells[4] = {n, 1, 2, 3}, sum = 0;
    for (int &cell : cells) cell *= 2;
    for (long cell : Span{cells, cells + 3}) sum = 3 * sum + cell;
    for (int step : {1, n, 4}) sum += step;
    for (int cell : View<const int>{cells, cells + 2}) sum = 5 * sum + cell;
    const View<int> fixed{cells, cells + 2};
    for (int cell : fixed) sum = 2 * sum + cell;
    for (int cell : Halved{{n, 7}}) sum = 2 * sum + cell;
    for (int at : Strided{n, 9}) sum = 2 * sum + at;
    const std::pair<int, double> both = {n, 2.5};
    sum += both.first * both.second;
    std::array<int, 2> pair = {n, 8};
    for (auto item : pair) sum += item * pair[1];
    return sum;
}
CASE(constants) {
    constexpr int ways = factorial(5);
    static const short local_table[] = {4, -4};
    const Color color = n > 3 ? blue : red;
    return ways + primes[n % 5] + local_table[n & 1] + (color - 7 < 0) + int(Level::high) + scale<int> + unrolled<3>(n) +
           total(n, 2u, 'a') + through<triple>(n) + std::is_same_v<int, int> + std::numeric_limits<short>::max();
}
struct Counted { mutable int reads; };
__host__ __device__ void touch(const Counted &counted, const int &more) { counted.reads++, const_cast<int &>(more) += 2; }
CASE(references) {
    const Counted counted{n};
    touch(counted, n);
    n += counted.reads;
    int a = n, b = 2;
    either(n > 3, a, b) += 10;
    (a = a + 1) *= 2;
    std::swap(a, b);
    const float &converted = a;
    float bits = 1.5f;
    reinterpret_cast<int &>(bits) += 1 << 22;
    return a + 100 * b + int(converted) + std::max(a, b) + int(std::min(bits, 9.0f)) + LARGER(a++, 3) + a;
}
CASE(statements) {
    int sum = 0, i;
    COUNT_DOWN(i, n) sum += i--;
    for (;; ++i) if (i == 3) break;
    if (int half = n / 2; half > 1) sum += half;
    while (int left = 6 - i) sum += left, ++i;
    switch (n % 3) {
        case 0: int doubled; doubled = 2 * sum; sum = doubled;
        case green - 4: sum += 1; break;
        default: goto done;
    }
    do sum += 1000; while (false);
done:
    return sum;
}
CASE(numbers) {
    unsigned words[2] = {1u, unsigned(n)};
    unsigned long long both;
    memcpy(&both, words, sizeof both);
    const bool is_set = 0.25f * n;
    const int local = n, global = -n, half = 3, length = abs(global) - 9;
    return (1LL << 40) + both + is_set + local + half * (length < 0) + - -global + (unsigned char)(n * 77) + lrintf(2.5f) + int(pow(2, n)) +
           (std::numeric_limits<long long>::min() < 0) + 1 / (n + 0.5) * 1000;
}

// Accessors and temporaries, whose folding must keep each effect, in its order, and each conversion.
struct Row {
    int cells[4], *other;
    mutable int reads;
    BOTH int &operator[](int at) { return cells[at]; }
    BOTH int &folded(unsigned char at) { return cells[at / 64]; }
    BOTH int &twice(int at) { return cells[(at + at) % 4]; }
    BOTH int &far(int at) const { return other[at]; }
    BOTH int &counter() const { return reads; }
    BOTH int first(int) const { return cells[0]; }
    BOTH short narrow() const { return cells[3]; }
    BOTH int redirect() { other = cells; return 1; }
};
struct Ticket {
    int number;
    BOTH Ticket(int &next) : number(next++) {}
    BOTH int get() const { return number; }
    BOTH Ticket later(const int &by) const { int next = number + by; return Ticket(next); }
};
struct Counter {
    Ticket last;
    BOTH Ticket peek() const { return last; }
    BOTH Ticket take() { return ++last.number, last; }
};
struct Gap {
    int width;
    BOTH Gap(Ticket from, Ticket to) : width(to.number - from.number) {}
};
BOTH int advance(int &count) { return ++count; }
BOTH int read_twice(const Row &row) { return ++row.counter(), ++row.counter(); }
BOTH int bump_then_read(int &changed, const int &same) { return changed += 5, same; }
BOTH int read_last(const int &value, int) { return value; }
BOTH int read_if(bool is_there, const int &value) { return is_there ? value : 3; }
CASE(folding) {
    int spare[2] = {100, 200}, at = 0, count = n;
    Row row = {{1, 2, 3, 70000 + n}, spare, 0};
    long long sum = row.twice(at++);
    sum = 7 * sum + row.twice(advance(at));
    sum = 7 * sum + row.first(advance(count));
    sum = 7 * sum + row.far(row.redirect());
    row[n % 3] += row.folded(n + 256 + 64);
    sum = 7 * sum + row[n % 3] + row.narrow() + read_twice(row);
    for (int turn = 0; turn < 2; ++turn) sum = 7 * sum + Ticket(count).later(2.5f * n).get();
    sum = 7 * sum + bump_then_read(at, at);
    sum = 7 * sum + read_last(count, advance(count));
    sum = 7 * sum + read_if(n < 0, row.other[n < 0 ? 0 : 1LL << 40]) + read_if(n > 2, n + 1);
    Counter counter{Ticket(count)};
    sum = 2 * sum + Gap{counter.peek(), counter.take()}.width;
    sum = 2 * sum + Gap{counter.last, counter.take()}.width;
    const int &kept = n + 1;
    return 7 * sum + std::max(std::min(count, 5), kept - 2) + 100 * at + count;
}

#define CASES(ROW) \
    ROW(classes) ROW(class_templates) ROW(construction) ROW(destruction) ROW(aggregates) ROW(layouts) ROW(lambdas) ROW(ranges) \
    ROW(constants) ROW(references) ROW(statements) ROW(numbers) ROW(folding) ROW(bit_fields_in_braces)
const int INPUTS = 8;

__global__ void run_cases(long long *results) {
    results += threadIdx.x;
#define RUN(name) *results = name(threadIdx.x), results += INPUTS;
    CASES(RUN)
}

int main() {
    long long results[16 * INPUTS], *on_device, *at = results;
    cudaMalloc(&on_device, sizeof results);
    run_cases<<<1, INPUTS>>>(on_device);
    cudaMemcpy(results, on_device, sizeof results, cudaMemcpyDeviceToHost);
    int failures = 0;
#define CHECK(name) \
    for (int n = 0; n < INPUTS; ++n, ++at) \
        if (*at != name(n)) failures += printf("%s(%d) is %lld, not %lld\n", #name, n, *at, name(n));
    CASES(CHECK)
    puts(failures ? "FAIL" : "PASS");
}
