// cuFFT and hipFFT. The front's header has defined the handle and the directions.
#pragma once
#include <stdint.h>

#include "fft.hpp"

#define UNCUDA_FFT(name) UNCUDA_LIBRARY(fft##name)
#define UNCUDA_FFT_CONSTANT(name) UNCUDA_CONSTANT(FFT_##name)

typedef enum UNCUDA_FFT(Result_t) {
    UNCUDA_FFT_CONSTANT(SUCCESS),
    UNCUDA_FFT_CONSTANT(INVALID_PLAN),
    UNCUDA_FFT_CONSTANT(ALLOC_FAILED),
    UNCUDA_FFT_CONSTANT(INVALID_TYPE),
    UNCUDA_FFT_CONSTANT(INVALID_VALUE),
    UNCUDA_FFT_CONSTANT(INTERNAL_ERROR),
    UNCUDA_FFT_CONSTANT(EXEC_FAILED),
    UNCUDA_FFT_CONSTANT(SETUP_FAILED),
    UNCUDA_FFT_CONSTANT(INVALID_SIZE),
    UNCUDA_FFT_CONSTANT(UNALIGNED_DATA),
    UNCUDA_FFT_CONSTANT(INCOMPLETE_PARAMETER_LIST),
    UNCUDA_FFT_CONSTANT(INVALID_DEVICE),
    UNCUDA_FFT_CONSTANT(PARSE_ERROR),
    UNCUDA_FFT_CONSTANT(NO_WORKSPACE),
    UNCUDA_FFT_CONSTANT(NOT_IMPLEMENTED),
#if !UNCUDA_AMD
    CUFFT_LICENSE_ERROR,
#endif
    UNCUDA_FFT_CONSTANT(NOT_SUPPORTED) = 16
} UNCUDA_FFT(Result);
#define UNCUDA_ROW(kind) UNCUDA_FFT_CONSTANT(kind) = uncuda_sim::fft::kind
typedef enum UNCUDA_FFT(Type_t) {
    UNCUDA_ROW(R2C),
    UNCUDA_ROW(C2R),
    UNCUDA_ROW(C2C),
    UNCUDA_ROW(D2Z),
    UNCUDA_ROW(Z2D),
    UNCUDA_ROW(Z2Z)
} UNCUDA_FFT(Type);
#undef UNCUDA_ROW
typedef float UNCUDA_FFT(Real);
typedef double UNCUDA_FFT(DoubleReal);
typedef float2 UNCUDA_FFT(Complex);
typedef double2 UNCUDA_FFT(DoubleComplex);

namespace uncuda_sim::fft {

using Handle = UNCUDA_FFT(Handle);
using Type = UNCUDA_FFT(Type);
inline int number(Handle handle) { return int(intptr_t(handle)); }
inline Outcome open(Handle *handle) { return handle ? (*handle = Handle(intptr_t(create())), done) : bad_value; }
// The reference needs no work area, but a program may not expect a size of 0.
inline Outcome work_size(size_t *bytes) { return bytes ? void(*bytes = 256) : void(), done; }

template <class Size>
Shape many(int rank, Size *size, Size *input, Size input_stride, Size input_distance, Size *output, Size output_stride,
           Size output_distance, Type kind, Size batch) {
    Shape shape{rank,
                {},
                kind,
                batch,
                input && output,
                {{}, input_stride, input_distance},
                {{}, output_stride, output_distance}};
    for (int axis = 0; axis < rank && axis < 3; ++axis) {
        shape.size[axis] = size[axis];
        if (shape.advanced) shape.input.extent[axis] = input[axis], shape.output.extent[axis] = output[axis];
    }
    return shape;
}

} // namespace uncuda_sim::fft

// Defines a call, whose types and body are looked up in uncuda_sim::fft, and makes its name global.
#define UNCUDA_FFT_CALL(name, result, ...)                                                         \
    namespace uncuda_sim::fft {                                                                    \
    inline UNCUDA_FFT(Result) UNCUDA_FFT(name)(__VA_ARGS__) { return UNCUDA_FFT(Result)(result); } \
    }                                                                                              \
    using uncuda_sim::fft::UNCUDA_FFT(name);
#define UNCUDA_FFT_PLANS(suffix, shape, ...)                                                                      \
    UNCUDA_FFT_CALL(Plan##suffix, open(plan) ?: prepare(number(*plan), shape), Handle * plan, __VA_ARGS__)        \
    UNCUDA_FFT_CALL(MakePlan##suffix, prepare(number(plan), shape) ?: work_size(bytes), Handle plan, __VA_ARGS__, \
                    size_t *bytes)                                                                                \
    UNCUDA_FFT_CALL(GetSize##suffix, work_size(bytes), Handle, __VA_ARGS__, size_t *bytes)                        \
    UNCUDA_FFT_CALL(Estimate##suffix, work_size(bytes), __VA_ARGS__, size_t *bytes)
#define UNCUDA_FFT_MANY(suffix, Size)                                                                                \
    UNCUDA_FFT_PLANS(                                                                                                \
        suffix,                                                                                                      \
        many(rank, size, input, input_stride, input_distance, output, output_stride, output_distance, kind, batch),  \
        int rank, Size *size, Size *input, Size input_stride, Size input_distance, Size *output, Size output_stride, \
        Size output_distance, Type kind, Size batch)
#define UNCUDA_FFT_EXEC(kind, From, To, direction, ...)                                                          \
    UNCUDA_FFT_CALL(Exec##kind, execute(number(plan), kind, input, output, direction), Handle plan, From *input, \
                    To *output, ##__VA_ARGS__)

UNCUDA_FFT_CALL(Create, open(plan), Handle *plan)
UNCUDA_FFT_CALL(Destroy, destroy(number(plan)), Handle plan)
UNCUDA_FFT_CALL(SetStream, set_stream(number(plan), stream), Handle plan, Stream *stream)
UNCUDA_FFT_CALL(SetAutoAllocation, done, Handle, int)
UNCUDA_FFT_CALL(SetWorkArea, done, Handle, void *)
UNCUDA_FFT_CALL(GetSize, work_size(bytes), Handle, size_t *bytes)
UNCUDA_FFT_PLANS(1d, (Shape{1, {x}, kind, batch}), int x, Type kind, int batch)
UNCUDA_FFT_PLANS(2d, (Shape{2, {x, y}, kind, 1}), int x, int y, Type kind)
UNCUDA_FFT_PLANS(3d, (Shape{3, {x, y, z}, kind, 1}), int x, int y, int z, Type kind)
UNCUDA_FFT_MANY(Many, int)
UNCUDA_FFT_MANY(Many64, long long)
UNCUDA_FFT_EXEC(C2C, float2, float2, direction, int direction)
UNCUDA_FFT_EXEC(Z2Z, double2, double2, direction, int direction)
UNCUDA_FFT_EXEC(R2C, float, float2, -1)
UNCUDA_FFT_EXEC(D2Z, double, double2, -1)
UNCUDA_FFT_EXEC(C2R, float2, float, 1)
UNCUDA_FFT_EXEC(Z2D, double2, double, 1)
