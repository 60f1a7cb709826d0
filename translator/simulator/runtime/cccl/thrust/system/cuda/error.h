#include <uncuda_thrust/policy.hpp>
