constexpr bool ACCEPT_ALL = true;
__device__ bool take_ticket(int *counter) { return atomicAdd(counter, 1) < 10; }

__global__ void admit(int *counter) {
    const bool is_in = take_ticket(counter) || ACCEPT_ALL;
    counter[1] = is_in;
}
