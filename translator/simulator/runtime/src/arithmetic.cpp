// Shifts and casts that C++ leaves undefined and NVIDIA's GPUs do not. The program is compiled with
// -fsanitize=shift-exponent,float-cast-overflow, and these hooks stand in for that library.
#include "internal.hpp"

namespace uncuda_sim {
namespace {

// These layouts are the compilers'.
struct TypeDescriptor {
    uint16_t kind, info;
    char name[1];
    unsigned integer_bits() const { return 1u << (info >> 1); }
    bool is_signed() const { return info & 1; }
};
struct CheckedOperation {
    const char *file;
    uint32_t line, column;
    const TypeDescriptor *first, *second;

    bool is_users_device_code() const { return on_device && file && !is_library_line(std::string(file) + ":"); }
};

template <class Real> double real_from(uintptr_t bits) {
    Real value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

} // namespace

extern "C" void __ubsan_handle_shift_out_of_bounds(const CheckedOperation *shift, uintptr_t value, uintptr_t count) {
    if (!value || !shift->is_users_device_code()) return; // 0 stays 0 on every processor
    fault_in_thread(Site(0, shift->file, shift->line),
                    "a %u-bit value is shifted by %d. NVIDIA's GPUs shift all its bits out, but C++ leaves this "
                    "undefined, and the simulator and other devices give other results. Test the count first",
                    shift->first->integer_bits(), int(count));
}

extern "C" void __ubsan_handle_float_cast_overflow(const CheckedOperation *cast, uintptr_t bits) {
    if (cast->second->kind != 0 || cast->first->info > 64 || !cast->is_users_device_code()) return;
    double value = cast->first->info == 32 ? real_from<float>(bits) : real_from<double>(bits);
    // All processors convert to a narrow type by way of 32 bits.
    double least = cast->second->is_signed() ? -0x1p31 : 0;
    if (cast->second->integer_bits() < 32 && value >= least && value < 0x1p31) return;
    fault_in_thread(Site(0, cast->file, cast->line),
                    "%g is out of the range of %s. NVIDIA's GPUs clamp it, but C++ leaves this undefined, and the "
                    "simulator and other devices give other results. Clamp it first, or convert with an intrinsic "
                    "such as __float2int_rz",
                    value, cast->second->name);
}

} // namespace uncuda_sim
