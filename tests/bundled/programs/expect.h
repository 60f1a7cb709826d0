// Checks on the host. Each compares with the standard library's result, or with a number.
#pragma once
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <numeric>
#include <vector>

static int failed;
#define CHECK(...) (void)((__VA_ARGS__) || (++failed, printf("line %d failed\n", __LINE__)))

typedef std::vector<int> ints;

inline ints scattered(int count, int range, unsigned seed = 1) {
    ints values(count);
    for (int &value : values) value = int((seed = seed * 1664525u + 1013904223u) >> 8) % range - range / 4;
    return values;
}

template <class Value>
Value *to_device(const std::vector<Value> &values) {
    Value *copy;
    cudaMalloc(&copy, values.size() * sizeof(Value));
    cudaMemcpy(copy, values.data(), values.size() * sizeof(Value), cudaMemcpyHostToDevice);
    return copy;
}

template <class Value>
std::vector<Value> to_host(const Value *values, size_t count) {
    std::vector<Value> copy(count);
    cudaMemcpy(copy.data(), values, count * sizeof(Value), cudaMemcpyDeviceToHost);
    return copy;
}

inline int outcome() {
    CHECK(cudaDeviceSynchronize() == cudaSuccess);
    puts(failed ? "FAIL" : "PASS");
    return failed != 0;
}
