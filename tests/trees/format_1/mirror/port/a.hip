// mine

#include <hip/hip_runtime.h>
int first_a = 1;

void drop_a(void *p) {
  hipFree(p);
}

int last_a = 2;
