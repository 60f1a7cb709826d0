// top

int first_a = 1;

void drop_a(void *p) {
  cudaFree(p);
}

int last_a = 2;
