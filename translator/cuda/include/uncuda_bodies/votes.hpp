// The votes that follow from a ballot, or from __match_any_sync.
#pragma once

inline int __any_sync(unsigned mask, int vote) { return __ballot_sync(mask, vote) != 0; }
inline int __all_sync(unsigned mask, int vote) { return __ballot_sync(mask, !vote) == 0; }
inline int __uni_sync(unsigned mask, int vote) { return __any_sync(mask, vote) == __all_sync(mask, vote); }
inline int __any(int vote) { return __any_sync(~0u, vote); }
inline int __all(int vote) { return __all_sync(~0u, vote); }

template <class Value> unsigned __match_all_sync(unsigned mask, Value value, int *same) {
    *same = __match_any_sync(mask, value) == __ballot_sync(mask, 1);
    return *same ? mask : 0;
}
