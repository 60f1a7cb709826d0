// Marks and ranges, which only a profiler would show.
#pragma once
#include <stdint.h>
typedef uint64_t roctx_range_id_t;
inline void roctxMarkA(const char *) {}
inline int roctxRangePushA(const char *) { return 0; }
inline int roctxRangePop() { return 0; }
inline roctx_range_id_t roctxRangeStartA(const char *) { return 0; }
inline void roctxRangeStop(roctx_range_id_t) {}
#define roctxMark(message) roctxMarkA(message)
#define roctxRangePush(message) roctxRangePushA(message)
#define roctxRangeStart(message) roctxRangeStartA(message)
