// CUB's block primitives that combine items: reduce, scan, sort and histogram. Threads put their items in the
// TempStorage, and the first works on them between barriers.
#pragma once
#include "warp.hpp"

namespace UNCUDA_CUB {

enum BlockReduceAlgorithm { BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY, BLOCK_REDUCE_RAKING, BLOCK_REDUCE_WARP_REDUCTIONS };
enum BlockScanAlgorithm { BLOCK_SCAN_RAKING, BLOCK_SCAN_RAKING_MEMOIZE, BLOCK_SCAN_WARP_SCANS };
enum BlockHistogramAlgorithm { BLOCK_HISTO_SORT, BLOCK_HISTO_ATOMIC };

namespace detail {

template <class Slot, int Count> struct Collective {
    using TempStorage = Uninitialized<Slot[Count]>;
    Collective(TempStorage &storage) : slots(storage.Alias()) {}
    Collective() : Collective(own_storage()) {}

  protected:
    Slot *slots;
    const int rank = uncuda_sim::thread_rank();

  private:
    static TempStorage &own_storage() {
        static __thread TempStorage storage;
        if (UNCUDA_SANITIZE) uncuda_sim::add_shared(&storage, sizeof storage, "CUB's own storage");
        return storage;
    }
};
#define UNCUDA_COLLECTIVE_OF(...)                 \
    using Base = detail::Collective<__VA_ARGS__>; \
    using Base::Base, Base::rank, Base::slots;

template <class Key, class Value, int Threads, int Count>
struct BlockSort : Collective<Entry<Key, Value>, Threads * Count> {
    UNCUDA_COLLECTIVE_OF(Entry<Key, Value>, Threads *Count)

    template <class Less> void sort(Key *keys, Value *values, Less less, bool striped, int valid = Threads * Count) {
        for (int item = 0, at = rank * Count; item < Count; ++item, ++at) {
            slots[at].key = keys[item], slots[at].place = at;
            if (values) slots[at].value = values[item];
        }
        __syncthreads();
        if (!rank) sort_entries(slots, CUB_MIN(valid, Threads * Count), less);
        __syncthreads();
        for (int item = 0; item < Count; ++item) {
            const auto &entry = slots[striped ? item * Threads + rank : rank * Count + item];
            keys[item] = entry.key;
            if (values) values[item] = entry.value;
        }
        __syncthreads();
    }
};

} // namespace detail

template <class Item, int Width, BlockReduceAlgorithm = BLOCK_REDUCE_WARP_REDUCTIONS, int Height = 1, int Depth = 1,
          int = 0>
struct BlockReduce : detail::Collective<Item, Width * Height * Depth> {
    static constexpr int threads = Width * Height * Depth;
    UNCUDA_COLLECTIVE_OF(Item, threads)

    // Only the first thread gets the result.
    template <class Operator> Item Reduce(Item value, Operator op, int valid = threads) {
        slots[rank] = value;
        __syncthreads();
        if (!rank && valid > 0) value = detail::fold<Item>(slots, 0, CUB_MIN(valid, threads), op);
        __syncthreads();
        return value;
    }
    template <int Count, class Operator> Item Reduce(Item (&values)[Count], Operator op) {
        return Reduce(detail::fold<Item>(values, 0, Count, op), op);
    }
    Item Sum(Item value, int valid = threads) { return Reduce(value, UNCUDA_CUB::Sum(), valid); }
    template <int Count> Item Sum(Item (&values)[Count]) { return Reduce(values, UNCUDA_CUB::Sum()); }
};

template <class Item, int Width, BlockScanAlgorithm = BLOCK_SCAN_RAKING, int Height = 1, int Depth = 1, int = 0>
struct BlockScan : detail::Collective<Item, Width * Height * Depth + 1> {
    static constexpr int threads = Width * Height * Depth;
    UNCUDA_COLLECTIVE_OF(Item, threads + 1)

    // `extra` is nothing, a place for the total, or a callback that turns the total into a prefix.
#define UNCUDA_SCANS(Head, Input, Output, input, output, count)                                                      \
    template <Head class Operator, class... Extra> void InclusiveScan(Input, Output, Operator op, Extra &...extra) { \
        scan(input, output, count, true, nullptr, op, extra...);                                                     \
    }                                                                                                                \
    template <Head class Operator, class... Extra,                                                                   \
              class = std::enable_if_t<!std::is_convertible<Operator, Item>::value>>                                 \
    void ExclusiveScan(Input, Output, Operator op, Extra &...extra) {                                                \
        scan(input, output, count, false, nullptr, op, extra...);                                                    \
    }                                                                                                                \
    template <Head class Operator, class... Extra>                                                                   \
    void ExclusiveScan(Input, Output, Item initial, Operator op, Extra &...extra) {                                  \
        scan(input, output, count, false, &initial, op, extra...);                                                   \
    }                                                                                                                \
    template <Head class... Extra> void InclusiveSum(Input, Output, Extra &...extra) {                               \
        scan(input, output, count, true, nullptr, Sum(), extra...);                                                  \
    }                                                                                                                \
    template <Head class... Extra> void ExclusiveSum(Input, Output, Extra &...extra) {                               \
        const Item zero{};                                                                                           \
        scan(input, output, count, false, &zero, Sum(), extra...);                                                   \
    }
#define UNCUDA_COUNTED int Count,
    UNCUDA_SCANS(, Item value, Item &result, &value, &result, 1)
    UNCUDA_SCANS(UNCUDA_COUNTED, Item (&values)[Count], Item (&results)[Count], values, results, Count)
#undef UNCUDA_SCANS

  private:
    template <class Operator, class Extra = NullType>
    void scan(const Item *values, Item *results, int count, bool inclusive, const Item *initial, Operator op,
              Extra &&extra = {}) {
        slots[rank] = detail::fold<Item>(values, 0, count, op);
        __syncthreads();
        for (int at = 1; !rank && at < threads; ++at) slots[at] = op(slots[at - 1], slots[at]);
        __syncthreads();
        if constexpr (std::is_same<std::decay_t<Extra>, Item>::value) extra = slots[threads - 1];
        else if constexpr (!std::is_same<Extra, NullType>::value) {
            if (rank < warpSize) {
                const Item prefix = extra(slots[threads - 1]);
                if (!rank) slots[threads] = prefix;
            }
            __syncthreads();
            initial = slots + threads;
        }
        bool started = rank || initial;
        Item running = !rank     ? *(initial ? initial : values)
                       : initial ? Item(op(*initial, slots[rank - 1]))
                                 : slots[rank - 1];
        __syncthreads();
        for (int item = 0; item < count; ++item, started = true) {
            const Item next = started ? Item(op(running, values[item])) : values[item];
            results[item] = inclusive ? next : running;
            running = next;
        }
    }
};

template <class Key, int Width, int Count, class Value = NullType, int = 4, bool = true,
          BlockScanAlgorithm = BLOCK_SCAN_WARP_SCANS, int = 0, int Height = 1, int Depth = 1, int = 0>
struct BlockRadixSort : detail::BlockSort<Key, Value, Width * Height * Depth, Count> {
    using detail::BlockSort<Key, Value, Width * Height * Depth, Count>::BlockSort;
#define UNCUDA_SORT(name, descending, striped)                                                      \
    void name(Key(&keys)[Count], int begin = 0, int end = 8 * sizeof(Key)) {                        \
        this->sort(keys, nullptr, detail::radix_order<Key>(begin, end, descending), striped);       \
    }                                                                                               \
    void name(Key(&keys)[Count], Value(&values)[Count], int begin = 0, int end = 8 * sizeof(Key)) { \
        this->sort(keys, values, detail::radix_order<Key>(begin, end, descending), striped);        \
    }
    UNCUDA_SORT(Sort, false, false)
    UNCUDA_SORT(SortDescending, true, false)
    UNCUDA_SORT(SortBlockedToStriped, false, true)
    UNCUDA_SORT(SortDescendingBlockedToStriped, true, true)
#undef UNCUDA_SORT
};

template <class Key, int Width, int Count, class Value = NullType, int Height = 1, int Depth = 1>
struct BlockMergeSort : detail::BlockSort<Key, Value, Width * Height * Depth, Count> {
    using detail::BlockSort<Key, Value, Width * Height * Depth, Count>::BlockSort;
    template <class Less> void Sort(Key (&keys)[Count], Less less, int valid = INT_MAX, Key = {}) {
        this->sort(keys, nullptr, less, false, valid);
    }
    template <class Less>
    void Sort(Key (&keys)[Count], Value (&values)[Count], Less less, int valid = INT_MAX, Key = {}) {
        this->sort(keys, values, less, false, valid);
    }
    template <class... Arguments> void StableSort(Arguments &&...arguments) { Sort(arguments...); }
};

template <class Item, int Width, int Count, int Bins, BlockHistogramAlgorithm = BLOCK_HISTO_SORT, int Height = 1,
          int Depth = 1, int = 0>
struct BlockHistogram : detail::Collective<char, 1> {
    UNCUDA_COLLECTIVE_OF(char, 1)
    template <class Counter> void InitHistogram(Counter *bins) {
        for (int bin = rank; bin < Bins; bin += Width * Height * Depth) bins[bin] = 0;
    }
    template <class Counter> void Composite(Item (&items)[Count], Counter *bins) {
        for (Item item : items) uncuda_sim::atomic_add(bins + item, Counter(1));
    }
    template <class Counter> void Histogram(Item (&items)[Count], Counter *bins) {
        InitHistogram(bins);
        __syncthreads();
        Composite(items, bins);
    }
};

} // namespace UNCUDA_CUB
