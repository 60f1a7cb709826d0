// A histogram of words by length, and the spread of the lengths, with Thrust.
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/binary_search.h>
#include <thrust/adjacent_difference.h>
#include <thrust/sort.h>
#include <thrust/transform.h>
#include <thrust/transform_reduce.h>

#include <cstdio>
#include <vector>

struct squared_distance {
    int centre;
    __host__ __device__ int operator()(int length) const { return (length - centre) * (length - centre); }
};

__host__ __device__ inline int length_of(int word) { return word * word % 23 % 8; }

int main() {
    const int words = 5000, lengths = 8;
    thrust::device_vector<int> all(words), counts(lengths);
    const thrust::counting_iterator<int> zero(0);
    thrust::transform(zero, zero + words, all.begin(), [] __device__(int word) { return length_of(word); });
    thrust::sort(all.begin(), all.end());
    thrust::upper_bound(all.begin(), all.end(), zero, zero + lengths, counts.begin());
    thrust::adjacent_difference(counts.begin(), counts.end(), counts.begin());
    const int median = all[words / 2];
    const int spread = thrust::transform_reduce(all.begin(), all.end(), squared_distance{median}, 0, thrust::plus<int>());

    std::vector<int> wanted(lengths);
    int wanted_spread = 0;
    for (int word = 0; word < words; ++word) {
        ++wanted[length_of(word)];
        wanted_spread += squared_distance{median}(length_of(word));
    }
    const thrust::host_vector<int> seen = counts;
    bool is_right = spread == wanted_spread;
    for (int length = 0; length < lengths; ++length) {
        printf("%d ", seen[length]);
        is_right &= seen[length] == wanted[length];
    }
    printf("median %d\n%s\n", median, is_right ? "PASS" : "FAIL");
    return !is_right;
}
