#include "../squares.cu"

#define STAGE add
#define OPERATOR +=
#include "stage.inl"

#define STAGE multiply
#define OPERATOR *=
#include "stage.inl"

static void runStages(int *values, int count) {
    squares<<<count / 16, 16>>>(values);
    add<<<1, count>>>(values, 6);
    multiply<<<1, count>>>(values, 3);
}
