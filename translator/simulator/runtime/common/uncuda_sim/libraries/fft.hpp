// What cuFFT and hipFFT ask of the reference transform. They agree on these numbers.
#pragma once
#include "../host.hpp"

namespace uncuda_sim::fft {

enum Outcome { done, bad_plan, bad_type = 3, bad_value, failed = 6, bad_size = 8 };
enum Kind { R2C = 0x2a, C2R = 0x2c, C2C = 0x29, D2Z = 0x6a, Z2D = 0x6c, Z2Z = 0x69 };

// Sizes go from the slowest dimension to the fastest.
struct Layout {
    long long extent[3], stride, distance;
};
struct Shape {
    int rank;
    long long size[3];
    int kind;
    long long batch;
    bool advanced; // the layouts are given
    Layout input, output;
};

int create();
Outcome destroy(int plan);
Outcome prepare(int plan, const Shape &);
Outcome set_stream(int plan, Stream *);
Outcome execute(int plan, int kind, void *input, void *output, int direction);

} // namespace uncuda_sim::fft
