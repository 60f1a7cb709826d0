// Device copies of short lists, and comparison with what they should hold.
#pragma once
#include <cuda_runtime.h>
#include <math.h>

#include <vector>

#include "../check.h"

template <class Value> struct Buffer {
    Value *data;
    size_t size;
    explicit Buffer(const std::vector<Value> &values) : size(values.size()) {
        cudaMalloc(&data, size * sizeof(Value));
        cudaMemcpy(data, values.data(), size * sizeof(Value), cudaMemcpyHostToDevice);
    }
    Buffer(std::initializer_list<Value> values) : Buffer(std::vector<Value>(values)) {}
    explicit Buffer(size_t size) : Buffer(std::vector<Value>(size)) {}
    operator Value *() const { return data; }
    std::vector<Value> read() const {
        std::vector<Value> values(size);
        cudaMemcpy(values.data(), data, size * sizeof(Value), cudaMemcpyDeviceToHost);
        return values;
    }
    // A complex number counts as two reals.
    template <class Real = Value> bool holds(std::vector<double> expected, double tolerance = 1e-5) const {
        const std::vector<Value> values = read();
        bool same = expected.size() * sizeof(Real) == size * sizeof(Value);
        for (size_t at = 0; same && at < expected.size(); ++at)
            same = fabs(double(reinterpret_cast<const Real *>(values.data())[at]) - expected[at]) <= tolerance;
        return same;
    }
};

static __global__ void count_a_check() { DEVICE_CHECK(threadIdx.x == 0); }
static int finish_host_checks() {
    count_a_check<<<1, 1>>>();
    return finish();
}
