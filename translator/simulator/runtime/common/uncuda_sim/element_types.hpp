// The lowering passes the pointers of copies and allocations through here, so that `verify` learns their types.
#pragma once
#include <type_traits>

#include "core.hpp"

// By its address, `verify` finds the members of a struct in the debugging information.
template <class Element> Element *uncuda_type_marker;

namespace uncuda_sim {

struct ElementType {
    const char *spelling;
    char kind; // as in NumPy, or 'p' for a pointer and 'o' for a class
    size_t bytes;
    const void *marker;
};
void note_element_type(const ElementType &type, const Site &site);
void note_scratch_copy(); // the next copy is a library's own business

template <class Spelled> const char *spell_type() { return __PRETTY_FUNCTION__; }

template <class T> constexpr char kind_of_type() {
    if (std::is_floating_point<T>::value) return 'f';
    if (std::is_integral<T>::value || std::is_enum<T>::value) return std::is_unsigned<T>::value ? 'u' : 'i';
    return std::is_pointer<T>::value ? 'p' : 'o';
}

// `char` stands for raw memory, as `void` does.
template <class T, class = std::enable_if_t<!std::is_same<T, char>::value && std::is_object<T>::value>,
          size_t Bytes = sizeof(T)>
ElementType element_type(int) {
    return {spell_type<T>(), kind_of_type<T>(), Bytes, &uncuda_type_marker<T>};
}
template <class> ElementType element_type(long) { return {}; }

template <class Pointer> using PointeeOf = std::remove_pointer_t<std::decay_t<Pointer>>;

template <class Pointer> void note_pointer_type(const Site &site) {
    using Element = std::remove_cv_t<std::remove_all_extents_t<PointeeOf<Pointer>>>;
    note_element_type(element_type<std::conditional_t<std::is_pointer<std::decay_t<Pointer>>::value, Element, void>>(0),
                      site);
}

template <class Pointer> Pointer &&typed(Pointer &&pointer, Site site = Site()) {
    return note_pointer_type<Pointer>(site), static_cast<Pointer &&>(pointer);
}
template <class Address> Address &&typed_result(Address &&address, Site site = Site()) {
    return note_pointer_type<PointeeOf<Address>>(site), static_cast<Address &&>(address);
}

} // namespace uncuda_sim
