# Objects


a.o: a.cu
	nvcc -c $< -o $@
