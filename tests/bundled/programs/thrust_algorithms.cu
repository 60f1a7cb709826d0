// Thrust's reductions, scans, selections and sorts, on the device and on the host.
#include <thrust/copy.h>
#include <thrust/count.h>
#include <thrust/device_vector.h>
#include <thrust/equal.h>
#include <thrust/extrema.h>
#include <thrust/find.h>
#include <thrust/host_vector.h>
#include <thrust/inner_product.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/partition.h>
#include <thrust/reduce.h>
#include <thrust/remove.h>
#include <thrust/scan.h>
#include <thrust/set_operations.h>
#include <thrust/sort.h>
#include <thrust/unique.h>

#include <iterator>
#include <map>

#include "expect.h"

struct is_odd {
    __host__ __device__ bool operator()(int value) const { return value % 2 != 0; }
};
struct by_last_digit {
    __host__ __device__ bool operator()(int left, int right) const { return (left + 1000) % 10 < (right + 1000) % 10; }
};

template <class Iterator>
ints seen(Iterator first, Iterator last) {
    ints copy(last - first);
    thrust::copy(first, last, copy.begin());
    return copy;
}

template <class Vector>
void check_all(int count) {
    const ints given = scattered(count, 400);
    ints wanted(count), other;
    Vector items = given, out(2 * count);
    const auto first = items.begin(), last = items.end();

    CHECK(thrust::reduce(first, last, 5) == std::accumulate(given.begin(), given.end(), 5));
    CHECK(thrust::inner_product(first, last, first, 0ll) == std::inner_product(given.begin(), given.end(), given.begin(), 0ll));
    CHECK(thrust::count_if(first, last, is_odd()) == std::count_if(given.begin(), given.end(), is_odd()));
    CHECK(thrust::max_element(first, last) - first == std::max_element(given.begin(), given.end()) - given.begin());
    CHECK(thrust::find(first, last, 17) - first == std::find(given.begin(), given.end(), 17) - given.begin());

    std::exclusive_scan(given.begin(), given.end(), wanted.begin(), 3);
    CHECK(seen(out.begin(), thrust::exclusive_scan(first, last, out.begin(), 3)) == wanted);

    std::copy_if(given.begin(), given.end(), std::back_inserter(other), is_odd());
    CHECK(seen(out.begin(), thrust::copy_if(first, last, out.begin(), is_odd())) == other);
    wanted = given;
    std::stable_partition(wanted.begin(), wanted.end(), is_odd());
    CHECK(thrust::stable_partition(first, last, is_odd()) - first == ptrdiff_t(other.size()) && seen(first, last) == wanted);

    items = given;
    std::iota(wanted.begin(), wanted.end(), 0);
    Vector places = wanted;
    std::stable_sort(wanted.begin(), wanted.end(), [&](int left, int right) { return by_last_digit()(given[left], given[right]); });
    thrust::stable_sort_by_key(first, last, places.begin(), by_last_digit());
    CHECK(seen(places.begin(), places.end()) == wanted);

    wanted = given;
    std::sort(wanted.begin(), wanted.end());
    thrust::sort(first, last);
    CHECK(seen(first, last) == wanted);

    std::map<int, int> sums;
    for (const int value : given) sums[value] += value;
    const auto ends = thrust::reduce_by_key(first, last, first, places.begin(), out.begin());
    const ints keys = seen(places.begin(), ends.first), totals = seen(out.begin(), ends.second);
    CHECK(keys.size() == sums.size());
    for (size_t run = 0; run < keys.size(); ++run) CHECK(sums[keys[run]] == totals[run]);

    other.clear();
    std::set_symmetric_difference(wanted.begin(), wanted.end() - count / 3, keys.begin(), keys.end(), std::back_inserter(other));
    CHECK(seen(out.begin(), thrust::set_symmetric_difference(first, last - count / 3, places.begin(), ends.first, out.begin())) == other);
    CHECK(seen(first, thrust::unique(first, last)) == keys);
}

int main() {
    for (const int count : {0, 1, 33, 70001}) {
        check_all<thrust::device_vector<int>>(count);
        check_all<thrust::host_vector<int>>(count);
    }
    thrust::device_vector<int> major{2, 1, 2, 1}, minor{5, 9, 4, 8};
    const auto both = thrust::make_zip_iterator(thrust::make_tuple(major.begin(), minor.begin()));
    thrust::sort(both, both + 4);
    CHECK(seen(minor.begin(), minor.end()) == ints{8, 9, 4, 5});
    thrust::exclusive_scan_by_key(major.begin(), major.end(), minor.begin(), minor.begin(), 1);
    CHECK(seen(minor.begin(), minor.end()) == ints{1, 9, 1, 5});
    return outcome();
}
