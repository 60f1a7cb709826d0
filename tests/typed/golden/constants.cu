constexpr int factorial(int n) { return n ? n * factorial(n - 1) : 1; }
__device__ bool take_ticket(int *counter) { return atomicAdd(counter, 1) < 10; }

// A constant's initializer is folded only if that drops no side effect.
__global__ void admit(int *counter) {
    const int orders = factorial(4);
    const bool is_in = take_ticket(counter) || true;
    const int second = (take_ticket(counter), 2);
    counter[1] = orders + is_in + second;
}
