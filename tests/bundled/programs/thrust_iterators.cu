// Thrust's containers, fancy iterators, functors and lambdas, and the algorithms that treat each item alone.
#include <thrust/adjacent_difference.h>
#include <thrust/binary_search.h>
#include <thrust/complex.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/extrema.h>
#include <thrust/gather.h>
#include <thrust/host_vector.h>
#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/permutation_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/transform_output_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/merge.h>
#include <thrust/mismatch.h>
#include <thrust/random.h>
#include <thrust/reduce.h>
#include <thrust/remove.h>
#include <thrust/replace.h>
#include <thrust/reverse.h>
#include <thrust/scan.h>
#include <thrust/scatter.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>
#include <thrust/transform.h>

#include <complex>
#include <forward_list>
#include <iterator>
#include <list>
#include <sstream>

#include "expect.h"

using namespace thrust::placeholders;
typedef thrust::device_vector<int> vector;

static ints seen(const vector &items) {
    ints copy(items.size());
    thrust::copy(items.begin(), items.end(), copy.begin());
    return copy;
}

struct scaled {
    int factor;
    __host__ __device__ int operator()(int value) const { return factor * value; }
};
struct add_into_third {
    template <class Tuple>
    __host__ __device__ void operator()(Tuple items) { thrust::get<2>(items) = thrust::get<0>(items) + thrust::get<1>(items); }
};
struct crossed {
    __host__ __device__ thrust::tuple<int, int> operator()(const thrust::tuple<int, int> &both) const {
        int first, second;
        thrust::tie(first, second) = both;
        return thrust::make_tuple(second, first - second);
    }
};
struct draw {
    __host__ __device__ float operator()(int index) const {
        thrust::default_random_engine engine(7);
        engine.discard(index);
        return thrust::uniform_real_distribution<float>(-1, 1)(engine);
    }
};

template <class Iterator>
class repeating : public thrust::iterator_adaptor<repeating<Iterator>, Iterator> {
  public:
    __host__ __device__ repeating(Iterator start, int times) : repeating::iterator_adaptor(start), start(start), times(times) {}
    friend class thrust::iterator_core_access;

  private:
    Iterator start;
    int times;
    __host__ __device__ typename repeating::reference dereference() const { return *(start + (this->base() - start) / times); }
};

__global__ void sort_rows(int *rows, int *sums, int width) {
    int *row = rows + threadIdx.x * width;
    thrust::sort(thrust::seq, row, row + width, thrust::greater<int>());
    sums[threadIdx.x] = thrust::reduce(thrust::seq, row, row + width) + int(thrust::lower_bound(thrust::seq, row, row + width, 0, thrust::greater<int>()) - row);
}

static void containers() {
    thrust::host_vector<int> host(3, 5);
    host.push_back(6);
    vector items = host;
    items[0] = 1;
    items[1] += 2;
    items.resize(6, 9);
    items.insert(items.begin() + 1, 4);
    items.erase(items.begin() + 3);
    CHECK(seen(items) == ints{1, 4, 7, 6, 9, 9} && items.back() == 9 && items != host);
    host = items;
    CHECK(items == host && *(items.rbegin() + 2) == 6);
    const thrust::device_vector<float> converted(items.begin(), items.begin() + 3);
    std::ostringstream text;
    thrust::copy(converted.begin(), converted.end(), std::ostream_iterator<float>(text, " "));
    text << items[3];
    CHECK(text.str() == "1 4 7 6" && seen(vector(5)) == ints(5));
}

static void each_item() {
    vector a(5), b{3, 1, 4, 0, 2}, c(5);
    thrust::sequence(a.begin(), a.end(), 10, 2);
    const int offset = 3;
    thrust::transform(a.begin(), a.end(), b.begin(), c.begin(), [=] __device__(int x, int y) { return x - y + offset; });
    CHECK(seen(c) == ints{10, 14, 13, 19, 19});
    thrust::transform(thrust::device, c.data().get(), c.data().get() + 5, b.begin(), c.begin(), 2 * _1 - _2);
    CHECK(seen(c) == ints{17, 27, 22, 38, 36});
    thrust::replace_if(c.begin(), c.end(), _1 % 2 == 1, -1);
    thrust::reverse(c.begin(), c.end());
    thrust::adjacent_difference(c.begin(), c.end(), c.begin());
    CHECK(seen(c) == ints{36, 2, -16, -23, 0});
    thrust::gather(b.begin(), b.end(), a.begin(), c.begin());
    CHECK(seen(c) == ints{16, 12, 18, 10, 14});
    thrust::scatter(a.begin(), a.end(), b.begin(), c.begin());
    CHECK(seen(c) == ints{16, 12, 18, 10, 14});
    thrust::fill(c.begin() + 1, c.end(), 7);
    thrust::lower_bound(a.begin(), a.end(), c.begin(), c.begin() + 2, c.begin() + 3);
    CHECK(seen(c) == ints{16, 7, 7, 3, 0} && thrust::upper_bound(a.begin(), a.end(), 14) - a.begin() == 3);
    vector merged(8);
    thrust::merge(a.begin(), a.end(), thrust::make_counting_iterator(11), thrust::make_counting_iterator(14), merged.begin());
    CHECK(seen(merged) == ints{10, 11, 12, 12, 13, 14, 16, 18});
}

static void fancy() {
    vector a{1, 2, 3, 4}, b{3, 0, 2, 2}, c(4);
    const auto all = thrust::make_zip_iterator(thrust::make_tuple(a.begin(), thrust::make_transform_iterator(b.begin(), scaled{10}), c.begin()));
    thrust::for_each(all, all + 4, add_into_third());
    CHECK(seen(c) == ints{31, 2, 23, 24} && thrust::get<1>(all[2]) == 20);
    const auto both = thrust::make_zip_iterator(a.begin(), c.begin());
    thrust::transform(both, both + 4, both, crossed());
    CHECK(seen(a) == ints{31, 2, 23, 24} && seen(c) == ints{-30, 0, -20, -20});
    const char shift = 5;
    const auto shifted = thrust::make_transform_iterator(thrust::make_permutation_iterator(a.begin(), b.begin()), [=] __host__ __device__(int x) { return x + shift; });
    thrust::copy(shifted, shifted + 4, thrust::make_transform_output_iterator(c.rbegin(), thrust::negate<int>()));
    CHECK(seen(c) == ints{-28, -28, -36, -29} && shifted[1] == 36);
    const repeating<vector::iterator> twice(a.begin(), 2);
    thrust::transform(twice, twice + 4, thrust::make_constant_iterator(1), c.begin(), thrust::plus<int>());
    thrust::copy(a.begin(), a.end(), thrust::make_discard_iterator());
    CHECK(seen(c) == ints{32, 32, 3, 3});
}

static void numbers() {
    typedef thrust::complex<float> number;
    thrust::device_vector<number> values(2, number(-1.5f, 2));
    thrust::transform(values.begin(), values.end(), values.begin(), [] __device__(number z) { return thrust::exp(z) * sqrt(z) / (2.0f + conj(z)) + abs(z); });
    const std::complex<float> z(-1.5f, 2);
    CHECK(thrust::abs(number(values[1]) - number(std::exp(z) * std::sqrt(z) / (2.0f + std::conj(z)) + std::abs(z))) < 1e-5f);

    thrust::device_vector<float> drawn(100);
    thrust::transform(thrust::counting_iterator<int>(0), thrust::counting_iterator<int>(100), drawn.begin(), draw());
    unsigned long long state = 7;
    for (int step = 0; step < 100; ++step) state = state * 48271 % 2147483647;
    CHECK(std::fabs(drawn[99] - (state / 1073741823.0 - 1)) < 1e-6);
    thrust::taus88 taus;
    taus.discard(9999);
    thrust::minstd_rand engine(12345);
    CHECK(taus() == 3535848941u && std::fabs(thrust::normal_distribution<double>(1, 2)(engine) + 0.1806) < 1e-3);
}

static void in_a_kernel() {
    int *rows = to_device(ints{1, -2, 5, 0, 4, 4}), *sums = to_device(ints(2));
    sort_rows<<<1, 2>>>(rows, sums, 3);
    CHECK(to_host(rows, 6) == ints{5, 1, -2, 4, 4, 0} && to_host(sums, 2) == ints{6, 10});
}

static void lists() {
    std::list<int> items{3, 1, 4, 1, 5};
    std::forward_list<int> out(5);
    CHECK(thrust::reduce(items.begin(), items.end()) == 14);
    CHECK(thrust::max_element(items.begin(), items.end()) == std::prev(items.end()));
    CHECK(thrust::transform(items.begin(), items.end(), out.begin(), scaled{2}) == out.end());
    CHECK(thrust::mismatch(items.begin(), items.end(), out.begin()).second == out.begin());
    thrust::inclusive_scan(out.begin(), out.end(), out.begin());
    items.erase(thrust::remove(items.begin(), items.end(), 1), items.end());
    thrust::reverse(items.begin(), items.end());
    CHECK(ints(out.begin(), out.end()) == ints{6, 8, 16, 18, 28} && seen(vector(items.begin(), items.end())) == ints{5, 4, 3});
}

int main() {
    lists();
    containers();
    each_item();
    fancy();
    numbers();
    in_a_kernel();
    return outcome();
}
