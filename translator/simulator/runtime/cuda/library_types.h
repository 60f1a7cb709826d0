#ifndef __LIBRARY_TYPES_H__
#define __LIBRARY_TYPES_H__
#include "uncuda_sim/data_types.hpp"
#define UNCUDA_ROW(word, real, complex, bytes) CUDA_R_##word = real, CUDA_C_##word = complex,
typedef enum cudaDataType_t { UNCUDA_DATA_TYPES(UNCUDA_ROW) CUDA_R_8F_E4M3 = 28, CUDA_R_8F_E5M2 } cudaDataType;
#undef UNCUDA_ROW
typedef enum libraryPropertyType_t { MAJOR_VERSION, MINOR_VERSION, PATCH_LEVEL } libraryPropertyType;
#endif
