// The element types that libraries name at run time. CUDA and HIP agree on their numbers.
#pragma once

// Applies ROW to each type's word, the numbers of its real and its complex form, and the bytes of the real one.
#define UNCUDA_DATA_TYPES(ROW) \
    ROW(16F, 2, 6, 2)          \
    ROW(16BF, 14, 15, 2)       \
    ROW(32F, 0, 4, 4)          \
    ROW(64F, 1, 5, 8)          \
    ROW(8I, 3, 7, 1)           \
    ROW(8U, 8, 9, 1)           \
    ROW(16I, 20, 21, 2)        \
    ROW(16U, 22, 23, 2)        \
    ROW(32I, 10, 11, 4)        \
    ROW(32U, 12, 13, 4)        \
    ROW(64I, 24, 25, 8)        \
    ROW(64U, 26, 27, 8)

namespace uncuda_sim {

#define UNCUDA_ROW(word, real, complex, bytes) real_##word = real, complex_##word = complex,
enum DataType : int { UNCUDA_DATA_TYPES(UNCUDA_ROW) real_E4M3 = 28, real_E5M2 = 29 };
#undef UNCUDA_ROW

// A number that a library reads or writes, on the host or on the device as its pointer mode says.
struct Scalar {
    const void *address;
    int type;
};

} // namespace uncuda_sim

// For a library's table of statuses.
#define UNCUDA_STATUS_ENUMERATOR(name, number) name = number,
#define UNCUDA_STATUS_NAME(name, number) case name: return #name;
