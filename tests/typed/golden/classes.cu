struct Range {
    int first, last;
    __device__ Range(int size) : first(0), last(size - 1) {}
    __device__ bool holds(const int &at) const { return first <= at && at <= last; }
};

template <class T, int Step> __global__ void fill(T *out, int size) {
    Range range(size);
    auto twice = [size](T x) { return 2 * x + size; };
    if (range.holds(Step)) out[Step] = twice(*out);
}

void run(short *out) { fill<short, 3><<<1, 1>>>(out, 4); }
