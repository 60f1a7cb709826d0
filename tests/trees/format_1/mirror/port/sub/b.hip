// top

#include <hip/hip_runtime.h>
int first_b = 1;

void drop_b(void *p) {
  hipFree(p);
}

int last_b = 1;
