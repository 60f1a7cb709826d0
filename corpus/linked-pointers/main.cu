// Device pointers kept in device memory: a table of ragged rows, and a list linked by one kernel and walked by another.
#include <cuda_runtime_api.h>
#include <cstdio>
#include <vector>

struct Node {
    Node *next;
    const long *row;
    int length;
};

__global__ void chain(Node *nodes, long **rows, int count) {
    int r = threadIdx.x;
    nodes[r] = Node{r + 3 < count ? &nodes[r + 3] : nullptr, rows[r] + 1, r + 1};
}

__global__ void walk(const Node *heads, long *sums) {
    long sum = 0;
    for (const Node *node = heads + threadIdx.x; node; node = node->next)
        for (const long *p = node->row; p != node->row + node->length; ++p) sum += *p;
    sums[threadIdx.x] = sum;
}

template <class T> T *allocate(size_t count) {
    void *memory = nullptr;
    cudaMalloc(&memory, count * sizeof(T));
    return static_cast<T *>(memory);
}

int main() {
    const int count = 11;
    std::vector<long *> rows;
    long want[3] = {}, got[3] = {};
    for (int r = 0; r < count; ++r) {
        std::vector<long> row(r + 2);
        for (int k = 0; k < r + 2; ++k) row[k] = (1L << 33) * k + r;
        for (int k = 1; k < r + 2; ++k) want[r % 3] += row[k];
        long *staging = allocate<long>(row.size() + 5) + 5;
        cudaMemcpy(staging, &row[0], row.size() * sizeof(long), cudaMemcpyHostToDevice);
        rows.push_back(allocate<long>(row.size()));
        cudaMemcpy(rows.back(), staging, row.size() * sizeof(long), cudaMemcpyDeviceToDevice);
        cudaFree(staging - 5);
    }
    long **table = allocate<long *>(count), *sums = allocate<long>(3);
    Node *nodes = allocate<Node>(count), first = {};
    cudaMemcpy(table, rows.data(), count * sizeof(long *), cudaMemcpyHostToDevice);
    chain<<<1, count>>>(nodes, table, count);
    walk<<<1, 3>>>(nodes, sums);
    cudaMemcpy(got, sums, sizeof got, cudaMemcpyDeviceToHost);
    cudaMemcpy(&first, nodes, sizeof first, cudaMemcpyDeviceToHost);
    for (long *row : rows) cudaFree(row);

    bool ok = first.next == nodes + 3 && first.row == rows[0] + 1 && cudaFree(nullptr) == cudaSuccess;
    for (int k = 0; k < 3; ++k) ok = ok && got[k] == want[k];
    printf("sums %ld %ld %ld\n%s\n", want[0], want[1], want[2], ok ? "PASS" : "FAIL");
    return !ok;
}
