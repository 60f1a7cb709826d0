// Each takes the place of the system's function of its name, with or without `__builtin_`.
#pragma once

namespace uncuda_library {
inline void *memcpy(void *to, const void *from, size_t bytes) {
    for (size_t at = 0; at < bytes; ++at) ((char *)to)[at] = ((const char *)from)[at];
    return to;
}
inline void *memset(void *to, int byte, size_t bytes) {
    for (size_t at = 0; at < bytes; ++at) ((char *)to)[at] = (char)byte;
    return to;
}
inline void sincosf(float x, float *sine, float *cosine) { *sine = sinf(x), *cosine = cosf(x); }
inline void sincos(double x, double *sine, double *cosine) { *sine = sin(x), *cosine = cos(x); }
inline float scalblnf(float x, long by) { return ldexpf(x, (int)min(max(by, -4096L), 4096L)); }
inline double scalbln(double x, long by) { return ldexp(x, (int)min(max(by, -4096L), 4096L)); }
}  // namespace uncuda_library
