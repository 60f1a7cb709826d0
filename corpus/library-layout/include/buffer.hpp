#ifndef BUFFER_HPP
#define BUFFER_HPP

#include <cuda_runtime_api.h>

#include <cstddef>

template <typename T> class Buffer {
public:
    explicit Buffer(std::size_t count) : count_(count) { cudaMalloc((void **)&data_, count * sizeof(T)); }
    Buffer(const Buffer &) = delete;
    ~Buffer() { cudaFree(data_); }
    T *data() const { return data_; }
    int size() const { return int(count_); }
    cudaError_t read(T *host) const { return cudaMemcpy(host, data_, count_ * sizeof(T), cudaMemcpyDeviceToHost); }

private:
    T *data_ = nullptr;
    std::size_t count_;
};

template <typename T> void iota(Buffer<T> &buffer, T first, cudaStream_t stream = 0);
extern "C" cudaError_t square_all(int *values, int count);

#endif
