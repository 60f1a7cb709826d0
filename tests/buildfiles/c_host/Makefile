CFLAGS = -std=c99 -Wall -Werror -I/usr/local/cuda/include

program: main.o kernels.o
	$(CC) $(CFLAGS) $^ -o $@ -L/usr/local/cuda/lib64 -lcudart -lcurand -lstdc++

main.o: main.c
	$(CC) $(CFLAGS) -c $< -o $@

kernels.o: kernels.cu
	nvcc -c $< -o $@
