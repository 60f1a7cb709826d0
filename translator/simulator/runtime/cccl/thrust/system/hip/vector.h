#include <uncuda_thrust/memory.hpp>
