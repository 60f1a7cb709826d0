// The threads that an atomic, a barrier or a pipeline is shared by.
#pragma once
#include <uncuda/std/utilities.hpp>

namespace cuda {
enum thread_scope { thread_scope_system = 0, thread_scope_device = 1, thread_scope_block = 2, thread_scope_thread = 10 };
}
