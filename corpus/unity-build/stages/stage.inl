__global__ void STAGE(int *values, int operand) { values[threadIdx.x] OPERATOR operand; }
#undef STAGE
#undef OPERATOR
