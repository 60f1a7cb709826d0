// Jumping ahead in cuRAND's sequences, and the order in which its host API takes numbers from them.
#include "uncuda_sim/libraries/random.hpp"

#include <array>
#include <memory>
#include <utility>

#include "library.hpp"

namespace uncuda_sim::generators {
namespace {

// A step of xorwow is linear over bits, so it is known by what it makes of each bit.
using Words = std::array<unsigned, 5>;
using BitMatrix = std::array<Words, 160>;

Words image(const BitMatrix &matrix, const Words &words) {
    Words result{};
    for (int word = 0; word < 5; ++word)
        for (unsigned bits = words[word]; bits; bits &= bits - 1)
            for (int to = 0; to < 5; ++to) result[to] ^= matrix[32 * word + __builtin_ctz(bits)][to];
    return result;
}

std::vector<BitMatrix> xorwow_powers() {
    std::vector<BitMatrix> powers(67 + 64);
    for (int bit = 0; bit < 160; ++bit) {
        Xorwow state{};
        state.v[bit / 32] = 1u << bit % 32;
        next(state);
        std::copy_n(state.v, 5, powers[0][bit].begin());
    }
    for (size_t power = 1; power < powers.size(); ++power)
        for (int bit = 0; bit < 160; ++bit) powers[power][bit] = image(powers[power - 1], powers[power - 1][bit]);
    return powers;
}

// A step of MRG32k3a is linear too: a matrix is what it makes of three unit states.
using MrgMatrix = std::array<Mrg, 3>;

Mrg image(const MrgMatrix &matrix, Mrg state) {
    const Mrg old = state;
    for (int to = 0; to < 3; ++to) {
        Bits first = 0, second = 0;
        for (int from = 0; from < 3; ++from) {
            first += Bits(matrix[from].s1[to]) * old.s1[from] % first_modulus;
            second += Bits(matrix[from].s2[to]) * old.s2[from] % second_modulus;
        }
        state.s1[to] = first % first_modulus, state.s2[to] = second % second_modulus;
    }
    return state;
}

std::vector<MrgMatrix> mrg_powers() {
    std::vector<MrgMatrix> powers(127 + 64);
    for (int word = 0; word < 3; ++word) powers[0][word].s1[word] = powers[0][word].s2[word] = 1, step(powers[0][word]);
    for (size_t power = 1; power < powers.size(); ++power)
        for (int word = 0; word < 3; ++word) powers[power][word] = image(powers[power - 1], powers[power - 1][word]);
    return powers;
}

struct Request {
    Distribution distribution;
    void *output;
    size_t element_bytes, count;
    double mean, deviation;
    bool paired() const { return distribution >= Distribution::normal; }
};

// Stores one value or pair, less what falls outside the output.
template <class Real, class State> void draw(State &state, const Request &request, ptrdiff_t place) {
    auto put = [&](ptrdiff_t at, auto value) {
        if (size_t(at) < request.count) static_cast<decltype(value) *>(request.output)[at] = value;
    };
    if (request.distribution == Distribution::bits) return put(place, next(state));
    if (request.distribution == Distribution::uniform) return put(place, uniform<Real>(state));
    const Two<Real> pair = normals<Real>(state);
    for (Real value : {pair.x, pair.y}) {
        value = value * Real(request.deviation) + Real(request.mean);
        put(place++, request.distribution == Distribution::normal ? value : std::exp(value));
    }
}

template <class State> void draw(State &state, const Request &request, ptrdiff_t place) {
    request.element_bytes == 8 ? draw<double>(state, request, place) : draw<float>(state, request, place);
}

enum Kind { xorwow = 101, mrg = 121, philox = 161 };

struct Sequences {
    int kind;
    Bits seed = 0, position = 0, start = 0;
    bool legacy = false;
    std::vector<Xorwow> xorwows;
    std::vector<Mrg> mrgs;
    std::vector<Bits> words_taken; // from each of Philox's subsequences

    // cuRAND's Philox adds the turns taken to its offset, not the values.
    void restart() {
        if (kind == philox) position = start + (position / 4 - start / 4);
        start = position;
        xorwows.clear(), mrgs.clear(), words_taken.clear();
    }

    // The subsequences take turns, a value or a pair at a time.
    template <class State> void interleave(std::vector<State> &states, size_t count, const Request &request) {
        if (states.empty()) {
            State state = started<State>(seed, 0, position / count);
            for (size_t index = 0; index < count; ++index, skip(state, 1, 0)) {
                states.push_back(state);
                if (index < position % count) next(states.back());
            }
        }
        for (size_t place = 0; place < request.count; place += 1 + request.paired())
            draw(states[position++ % count], request, place);
    }

    // Philox's take turns four values at a time. One whose four are not all taken makes them again in the next call.
    void count_out(const Request &request) {
        constexpr Bits count = 65536;
        for (Bits index = words_taken.size(); index < count; ++index)
            words_taken.push_back(4 * (position / 4 / count + (index < position / 4 % count)));
        for (Bits group = position / 4; 4 * group < position + request.count; ++group) {
            Philox state = started<Philox>(seed, group % count, words_taken[group % count]);
            for (int value = 0; value < 4; value += 1 + request.paired())
                draw(state, request, 4 * group + value - position);
            if (4 * group + 4 <= position + request.count) words_taken[group % count] += request.element_bytes;
        }
        position += request.count;
    }

    void fill(const Request &request) {
        if (kind == xorwow) interleave(xorwows, 4096, request);
        else if (kind == mrg) interleave(mrgs, legacy ? 4096 : 81920, request);
        else count_out(request);
    }
};

} // namespace

Xorwow jumped(Xorwow state, Bits count, int power) {
    if (!count) return state;
    static const std::vector<BitMatrix> powers = xorwow_powers();
    if (!power) state.d += weyl_step * unsigned(count);
    Words words;
    std::copy_n(state.v, 5, words.begin());
    for (; count; count &= count - 1) words = image(powers[power + __builtin_ctzll(count)], words);
    std::copy_n(words.begin(), 5, state.v);
    return state;
}

Mrg jumped(Mrg state, Bits count, int power) {
    static const std::vector<MrgMatrix> powers = mrg_powers();
    for (; count; count &= count - 1) state = image(powers[power + __builtin_ctzll(count)], state);
    return state;
}

struct Generator {
    std::shared_ptr<Sequences> sequences; // a captured graph may outlive the generator
    bool on_host;
    Stream *stream;
};

Generator *create(int kind, bool on_host) {
    if (kind != xorwow && kind != mrg && kind != philox) return nullptr;
    return new Generator{std::make_shared<Sequences>(Sequences{kind}), on_host};
}
bool takes_any_count(const Generator *generator) { return generator->sequences->kind == philox; }
void destroy(Generator *generator) { delete generator; }
void set_seed(Generator *generator, Bits seed) {
    if (std::exchange(generator->sequences->seed, seed) != seed) generator->sequences->restart();
}
void set_offset(Generator *generator, Bits offset) {
    generator->sequences->position = generator->sequences->start = offset;
    generator->sequences->restart();
}
void set_legacy_order(Generator *generator, bool legacy) {
    generator->sequences->legacy = legacy, generator->sequences->restart();
}
void set_stream(Generator *generator, Stream *stream) { generator->stream = stream; }

Status generate(Generator *generator, Distribution distribution, void *output, size_t element_bytes, size_t count,
                double mean, double deviation) {
    const Request request{distribution, output, element_bytes, count, mean, deviation};
    if (generator->on_host) return check_host_buffer(output), generator->sequences->fill(request), success;
    return enqueue(generator->stream, [=, sequences = generator->sequences] {
        check_buffer(output, count * element_bytes);
        note_access(output, count * element_bytes, true);
        sequences->fill(request);
    });
}

} // namespace uncuda_sim::generators
