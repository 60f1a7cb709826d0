// Thrust's own algorithms over the simulator's device system.
#include <thrust/functional.h> // first, since what it includes must not need the rest

#include <thrust/binary_search.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/host_vector.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/remove.h>
#include <thrust/set_operations.h>
#include <thrust/sort.h>
#include <thrust/transform_reduce.h>
#include <thrust/unique.h>
#include <thrust/universal_vector.h>

#include "buffers.h"

__device__ int offset = 10;
struct Product {
    __host__ __device__ int operator()(thrust::tuple<int, float> pair) const {
        return thrust::get<0>(pair) * thrust::get<1>(pair);
    }
};

__global__ void sort_rows(int *rows) {
    int *row = rows + 3 * threadIdx.x;
    thrust::sort(thrust::seq, row, row + 3);
    DEVICE_CHECK(thrust::reduce(thrust::device, row, row + 3) == 6);
}

int main() {
    const std::vector<int> start{3, 1, 2, 1};
    thrust::device_vector<int> keys = start;
    thrust::device_vector<float> values(start.begin(), start.end());
    values[3] = 7;
    thrust::sort_by_key(keys.begin(), keys.end(), values.begin());
    CHECK(keys == std::vector<int>({1, 1, 2, 3}) && values[1] == 7);
    const auto pairs = thrust::make_zip_iterator(keys.begin(), values.begin());
    CHECK(thrust::transform_reduce(pairs, pairs + 4, Product(), 0, thrust::plus<int>()) == 21);
    CHECK(thrust::lower_bound(keys.begin(), keys.end(), 2) - keys.begin() == 2);
    const thrust::host_vector<double> back = values;
    CHECK(back[0] == 1 && back[3] == 3);

    Buffer<int> raw(4), rows{3, 1, 2, 0, 5, 1};
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    thrust::transform(thrust::cuda::par.on(stream), keys.begin(), keys.end(), raw.data,
                      [] __device__(int key) { return key + offset; });
    thrust::inclusive_scan(thrust::device, raw.data, raw.data + 4, raw.data);
    CHECK(raw.holds({11, 22, 34, 47}));
    CHECK(thrust::remove_if(thrust::device, raw.data, raw.data + 4, [] __device__(int key) { return key % 2; }) ==
          raw + 2);
    CHECK(*thrust::device_pointer_cast(raw + 1) == 34);
    thrust::universal_vector<int> common(4);
    const thrust::counting_iterator<int> two(2);
    CHECK(thrust::set_intersection(keys.begin(), keys.end(), two, two + 9, common.begin()) - common.begin() == 2 &&
          common[1] == 3);
    CHECK(thrust::unique(keys.begin(), keys.end()) - keys.begin() == 3 && keys[1] == 2);
    sort_rows<<<1, 2>>>(rows);
    CHECK(rows.holds({1, 2, 3, 0, 1, 5}));
    return finish();
}
