// Dense matrices on the host as the reference, and arrays on the device to compare with them.
#pragma once
#include <cuComplex.h>
#include <cuda_runtime.h>
#include <complex>
#include <cstdio>
#include <functional>
#include <vector>

using Number = std::complex<double>;
inline int failures = 0;
#define EXPECT(...) do { if (!(__VA_ARGS__)) ++failures, printf("line %d failed in %s\n", __LINE__, __PRETTY_FUNCTION__); } while (0)
#define OK(...) EXPECT((__VA_ARGS__) == 0)
inline int verdict() { return puts(failures ? "FAIL" : "PASS"), failures != 0; }

template <class T> constexpr bool is_complex = std::is_class_v<T>;
template <class T> using Real = std::conditional_t<sizeof(T) / (is_complex<T> ? 2 : 1) == 4, float, double>;
template <class T> T to(Number z) { if constexpr (is_complex<T>) return {Real<T>(z.real()), Real<T>(z.imag())}; else return T(z.real()); }
template <class T> Number from(T z) { if constexpr (is_complex<T>) return {z.x, z.y}; else return double(z); }
template <class T> Number within(Number z) { return from(to<T>(z)); }

struct Dense {
    int rows, columns;
    std::vector<Number> all;
    Dense(int m, int n, const std::function<Number(int, int)> &entry) : rows(m), columns(n) {
        for (int at = 0; at < m * n; ++at) all.push_back(entry(at % m, at / m));
    }
    Number operator()(int i, int j = 0) const { return all[i + j * rows]; }
    Dense op(int how) const { return !how ? *this : Dense(columns, rows, [&](int i, int j) { return how == 2 ? conj((*this)(j, i)) : (*this)(j, i); }); }
    // The entries from `below` diagonals under the main one to `above` over it.
    Dense band(int below, int above) const { return {rows, columns, [&](int i, int j) { return i - j <= below && j - i <= above ? (*this)(i, j) : 0; }}; }
    Dense operator+(const Dense &b) const { return {rows, columns, [&](int i, int j) { return (*this)(i, j) + b(i, j); }}; }
    Dense operator*(Number by) const { return {rows, columns, [&](int i, int j) { return (*this)(i, j) * by; }}; }
    Dense operator*(const Dense &b) const {
        return {rows, b.columns, [&](int i, int j) { Number sum; for (int k = 0; k < columns; ++k) sum += (*this)(i, k) * b(k, j); return sum; }};
    }
};
inline Dense identity(int n) { return {n, n, [](int i, int j) { return double(i == j); }}; }
template <class T> Dense some(int m, int n = 1) {
    static unsigned state = 1;
    const auto next = [] { return int((state = state * 1664525 + 1013904223) >> 28) / 8.0 - 0.9375; };
    return {m, n, [&](int, int) { const double re = next(); return within<T>({re, next()}); }};
}

// Starts within its allocation.
template <class T> struct Array {
    T *start;
    size_t size;
    explicit Array(const std::vector<T> &values) : size(values.size()) {
        cudaMalloc(&start, (size + 3) * sizeof(T));
        cudaMemcpy(start += 3, values.data(), size * sizeof(T), cudaMemcpyHostToDevice);
    }
    Array(const Array &) = delete;
    ~Array() { cudaFree(start - 3); }
    operator T *() const { return start; }
    std::vector<T> read() const {
        std::vector<T> values(size);
        cudaMemcpy(values.data(), start, size * sizeof(T), cudaMemcpyDeviceToHost);
        return values;
    }
};

// A matrix whose entry (i, j) is at place(i, j), or nowhere if that is negative. The gaps must not change.
template <class T> struct Stored : Array<T> {
    using Place = std::function<int(int, int)>;
    Place place;
    static std::vector<T> laid_out(const Dense &values, const Place &place) {
        std::vector<T> memory(1, to<T>(77));
        for (int j = 0; j < values.columns; ++j)
            for (int i = 0; i < values.rows; ++i)
                if (const int at = place(i, j); at >= 0) memory.resize(std::max<size_t>(memory.size(), at + 9), to<T>(77)), memory[at] = to<T>(values(i, j));
        return memory;
    }
    Stored(const Dense &values, Place where) : Array<T>(laid_out(values, where)), place(where) {}
    Stored(const Dense &values, int ld) : Stored(values, [=](int i, int j) { return i + j * ld; }) {}
    bool holds(const Dense &wanted) const {
        const std::vector<T> expected = laid_out(wanted, place), found = this->read();
        for (size_t at = 0; at < found.size(); ++at)
            if (!(abs(from(found[at]) - from(expected[at])) <= (sizeof(Real<T>) == 4 ? 2e-4 : 1e-10) * (1 + abs(from(expected[at]))))) return false;
        return true;
    }
};
inline auto every(int increment, int length) { return [=](int i, int) { return increment < 0 ? (i - length + 1) * increment : i * increment; }; }
