const int PRIMES[] = {2, 3, 5};

__global__ void walk(int *n) {
    extern __shared__ float cells[];
    for (int prime : PRIMES) cells[prime] = 0;
    do {
        switch (*n) {
        case 1: continue;
        default: break;
        }
        if (*n < 0) goto end;
        else --*n;
    } while (*n);
end:
    assert(*n == 0);
    free(n);
}
