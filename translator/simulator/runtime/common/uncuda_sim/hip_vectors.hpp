// HIP_vector_type. Its operators are templates, so that a user's own win over them.
#pragma once
#include <type_traits>

namespace uncuda_vectors {
template <class Element, unsigned Rank> struct Components;
template <class Element> struct Components<Element, 1> {
    Element x;
};
template <class Element> struct alignas(2 * sizeof(Element)) Components<Element, 2> {
    Element x, y;
};
template <class Element> struct Components<Element, 3> {
    Element x, y, z;
};
template <class Element> struct alignas(4 * sizeof(Element)) Components<Element, 4> {
    Element x, y, z, w;
};

template <class Element, unsigned Rank> constexpr Components<Element, Rank> splat(Element value) {
    if constexpr (Rank == 1) return {value};
    else if constexpr (Rank == 2) return {value, value};
    else if constexpr (Rank == 3) return {value, value, value};
    else return {value, value, value, value};
}
template <class Scalar> using IfScalar = std::enable_if_t<std::is_arithmetic<Scalar>::value>;
} // namespace uncuda_vectors

template <class Element, unsigned Rank> struct HIP_vector_type : uncuda_vectors::Components<Element, Rank> {
    using value_type = Element;
    using Base = uncuda_vectors::Components<Element, Rank>;
    HIP_vector_type() = default;
    template <class Scalar, std::enable_if_t<std::is_convertible<Scalar, Element>::value, int> = 0>
    constexpr explicit HIP_vector_type(Scalar all) : Base(uncuda_vectors::splat<Element, Rank>(all)) {}
    template <class... Scalars, std::enable_if_t<(Rank > 1) && sizeof...(Scalars) == Rank, int> = 0>
    constexpr HIP_vector_type(Scalars... each) : Base{static_cast<Element>(each)...} {}
};

#define UNCUDA_VECTOR HIP_vector_type<Element, Rank>
#define UNCUDA_VECTOR_OPERATOR(op)                                                                               \
    template <class Element, unsigned Rank>                                                                      \
    UNCUDA_VECTOR operator op(const UNCUDA_VECTOR &left, const UNCUDA_VECTOR &right) {                           \
        UNCUDA_VECTOR result;                                                                                    \
        result.x = left.x op right.x;                                                                            \
        if constexpr (Rank > 1) result.y = left.y op right.y;                                                    \
        if constexpr (Rank > 2) result.z = left.z op right.z;                                                    \
        if constexpr (Rank > 3) result.w = left.w op right.w;                                                    \
        return result;                                                                                           \
    }                                                                                                            \
    template <class Element, unsigned Rank, class Scalar, class = uncuda_vectors::IfScalar<Scalar>>              \
    UNCUDA_VECTOR operator op(const UNCUDA_VECTOR &left, Scalar right) {                                         \
        return operator op<Element, Rank>(left, UNCUDA_VECTOR(right));                                           \
    }                                                                                                            \
    template <class Element, unsigned Rank, class Scalar, class = uncuda_vectors::IfScalar<Scalar>>              \
    UNCUDA_VECTOR operator op(Scalar left, const UNCUDA_VECTOR &right) {                                         \
        return operator op<Element, Rank>(UNCUDA_VECTOR(left), right);                                           \
    }                                                                                                            \
    template <class Element, unsigned Rank, class Other, class = decltype(UNCUDA_VECTOR(std::declval<Other>()))> \
    UNCUDA_VECTOR &operator op##=(UNCUDA_VECTOR &left, const Other &right) {                                     \
        return left = operator op<Element, Rank>(left, UNCUDA_VECTOR(right));                                    \
    }

UNCUDA_VECTOR_OPERATOR(+)
UNCUDA_VECTOR_OPERATOR(-)
UNCUDA_VECTOR_OPERATOR(*)
UNCUDA_VECTOR_OPERATOR(/)
UNCUDA_VECTOR_OPERATOR(%)
UNCUDA_VECTOR_OPERATOR(&)
UNCUDA_VECTOR_OPERATOR(|)
UNCUDA_VECTOR_OPERATOR(^)
UNCUDA_VECTOR_OPERATOR(<<)
UNCUDA_VECTOR_OPERATOR(>>)

template <class Element, unsigned Rank> UNCUDA_VECTOR operator-(const UNCUDA_VECTOR &vector) {
    return operator*<Element, Rank>(vector, UNCUDA_VECTOR(-1));
}
template <class Element, unsigned Rank> UNCUDA_VECTOR operator~(const UNCUDA_VECTOR &vector) {
    return operator^<Element, Rank>(vector, UNCUDA_VECTOR(-1));
}
template <class Element, unsigned Rank> bool operator==(const UNCUDA_VECTOR &left, const UNCUDA_VECTOR &right) {
    for (unsigned index = 0; index < Rank; ++index)
        if ((&left.x)[index] != (&right.x)[index]) return false;
    return true;
}
template <class Element, unsigned Rank> bool operator!=(const UNCUDA_VECTOR &left, const UNCUDA_VECTOR &right) {
    return !operator==<Element, Rank>(left, right);
}
