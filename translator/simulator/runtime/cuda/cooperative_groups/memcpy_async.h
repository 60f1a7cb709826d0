#pragma once
#include "../cooperative_groups.h"

namespace cooperative_groups {

template <class Group> void memcpy_async(const Group &group, void *to, const void *from, size_t bytes) {
    for (size_t byte = group.thread_rank(); byte < bytes; byte += group.size())
        static_cast<char *>(to)[byte] = static_cast<const char *>(from)[byte];
}
template <class Group, class Element>
void memcpy_async(const Group &group, Element *to, size_t room, const Element *from, size_t count) {
    memcpy_async(group, to, from, (room < count ? room : count) * sizeof(Element));
}
template <class Group> void wait(const Group &group, UNCUDA_SITE) { group.sync(site); }
template <unsigned Stages, class Group> void wait_prior(const Group &group, UNCUDA_SITE) { group.sync(site); }

} // namespace cooperative_groups
