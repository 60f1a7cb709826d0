// Unscaled Fourier transforms of any size, by Cooley and Tukey's recursion.
#include "uncuda_sim/libraries/fft.hpp"

#include <map>

#include "library.hpp"

namespace uncuda_sim::fft {
namespace {

using Index = long long;
using Numbers = std::vector<Number>;

struct Plan {
    Shape shape;
    Stream *stream;
};
struct Plans {
    std::mutex mutex;
    std::map<int, Plan> live;
    int last = 0;
};

template <class Action> Outcome with_plan(int handle, Action action) {
    Plans &plans = immortal<Plans>();
    std::lock_guard<std::mutex> lock(plans.mutex);
    return plans.live.count(handle) ? (action(plans.live[handle]), done) : bad_plan;
}

// `roots` are those of unity, for some multiple of `size`.
void transform(const Number *input, Index step, Number *output, Index size, const Numbers &roots) {
    if (size == 1) return void(*output = *input);
    Index radix = 2;
    while (size % radix) ++radix;
    const Index part = size / radix, spacing = roots.size() / size;
    for (Index branch = 0; branch < radix; ++branch)
        transform(input + branch * step, step * radix, output + branch * part, part, roots);
    static thread_local Numbers terms;
    terms.resize(radix);
    for (Index low = 0; low < part; ++low) {
        for (Index branch = 0; branch < radix; ++branch) terms[branch] = output[branch * part + low];
        for (Index frequency = low; frequency < size; frequency += part) {
            output[frequency] = terms[0];
            for (Index branch = 1; branch < radix; ++branch)
                output[frequency] += terms[branch] * roots[branch * frequency % size * spacing];
        }
    }
}

void transform_axis(Numbers &values, Index size, Index step, int direction) {
    Numbers roots(size), line(size);
    for (Index at = 0; at < size; ++at) roots[at] = std::polar(1.0, 2 * M_PI * direction * at / size);
    for (Index start = 0; start < Index(values.size()); start += size * step)
        for (Index first = start; first < start + step; ++first) {
            transform(&values[first], step, line.data(), size, roots);
            for (Index at = 0; at < size; ++at) values[first + at * step] = line[at];
        }
}

// One side of a transform, always of three dimensions.
struct Side {
    void *base;
    int type;
    Index kept; // of the fastest dimension
    Layout layout;

    Index offset(Index member, Index plane, Index row, Index column) const {
        return member * layout.distance +
               ((plane * layout.extent[1] + row) * layout.extent[2] + column) * layout.stride;
    }
};

void run(const Shape &shape, void *input, void *output, int direction) {
    const bool wide = shape.kind >= Z2Z, from_real = shape.kind % 64 == R2C, to_real = shape.kind % 64 == C2R;
    Index size[3] = {1, 1, 1};
    std::copy_n(shape.size, shape.rank, size + 3 - shape.rank);
    const Index length = size[2], half = length / 2 + 1, rows = size[0] * size[1];
    auto side = [&](void *base, bool real, Layout given) {
        Side made{base,
                  real   ? (wide ? real_64F : real_32F)
                  : wide ? complex_64F
                         : complex_32F,
                  !real && (from_real || to_real) ? half : length};
        const Index padded = real && input == output ? 2 * half : made.kept;
        made.layout = {{size[0], size[1], padded}, 1, rows * padded};
        if (shape.advanced) {
            std::copy_n(given.extent, shape.rank, made.layout.extent + 3 - shape.rank);
            made.layout.stride = given.stride, made.layout.distance = given.distance;
        }
        check_buffer(base, (made.offset(shape.batch - 1, size[0] - 1, size[1] - 1, made.kept - 1) + 1) *
                               format_of(made.type).bytes);
        return made;
    };
    const Side from = side(input, from_real, shape.input), to = side(output, to_real, shape.output);
    std::vector<Numbers> batch(shape.batch, Numbers(rows * length)); // all is read first, since the sides may overlap
    auto for_elements = [&](const Side &side, auto action) {
        for (Index member = 0; member < shape.batch; ++member)
            for (Index row = 0; row < rows; ++row)
                for (Index column = 0; column < side.kept; ++column)
                    action(batch[member][row * length + column],
                           side.offset(member, row / size[1], row % size[1], column));
    };
    for_elements(from, [&](Number &value, Index at) { value = load(input, from.type, at); });
    for (Numbers &values : batch) {
        if (size[0] > 1) transform_axis(values, size[0], size[1] * length, direction);
        if (size[1] > 1) transform_axis(values, size[1], length, direction);
        for (Index row = 0; to_real && row < rows; ++row)
            for (Index column = half; column < length; ++column)
                values[row * length + column] = conj(values[(row + 1) * length - column]);
        transform_axis(values, length, 1, direction);
    }
    for_elements(to, [&](Number &value, Index at) { store(output, to.type, at, value); });
}

} // namespace

int create() {
    Plans &plans = immortal<Plans>();
    std::lock_guard<std::mutex> lock(plans.mutex);
    return plans.live[++plans.last] = {}, plans.last;
}

Outcome destroy(int handle) {
    return with_plan(handle, [&](Plan &) { immortal<Plans>().live.erase(handle); });
}

Outcome prepare(int handle, const Shape &shape) {
    if (shape.rank < 1 || shape.rank > 3) return bad_value;
    if (shape.batch < 1 || *std::min_element(shape.size, shape.size + shape.rank) < 1) return bad_size;
    for (int kind : {R2C, C2R, C2C, D2Z, Z2D, Z2Z})
        if (shape.kind == kind) return with_plan(handle, [&](Plan &plan) { plan.shape = shape; });
    return bad_type;
}

Outcome set_stream(int handle, Stream *stream) {
    return with_plan(handle, [&](Plan &plan) { plan.stream = stream; });
}

Outcome execute(int handle, int kind, void *input, void *output, int direction) {
    Plan plan;
    if (with_plan(handle, [&](Plan &found) { plan = found; }) || !plan.shape.rank) return bad_plan;
    if (!input || !output || kind != plan.shape.kind || std::abs(direction) != 1) return bad_value;
    return enqueue(plan.stream, [=] { run(plan.shape, input, output, direction); }) ? failed : done;
}

} // namespace uncuda_sim::fft
