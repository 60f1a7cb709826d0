#ifndef HIP_INCLUDE_HIP_LIBRARY_TYPES_H
#define HIP_INCLUDE_HIP_LIBRARY_TYPES_H
#include "uncuda_sim/data_types.hpp"
#define UNCUDA_ROW(word, real, complex, bytes) HIP_R_##word = real, HIP_C_##word = complex,
enum hipDataType { UNCUDA_DATA_TYPES(UNCUDA_ROW) };
#undef UNCUDA_ROW
enum hipLibraryPropertyType { HIP_LIBRARY_MAJOR_VERSION, HIP_LIBRARY_MINOR_VERSION, HIP_LIBRARY_PATCH_LEVEL };
#endif
