// top

int first_b = 1;

void drop_b(void *p) {
  cudaFree(p);
}

int last_b = 1;
