// mine

#include <hip/hip_runtime.h>
int first_gone = 1;

void drop_gone(void *p) {
  hipFree(p);
}

int last_gone = 1;
