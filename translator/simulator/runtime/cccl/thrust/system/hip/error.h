#include <uncuda_thrust/errors.hpp>
