// cuBLASLt's matmul and its epilogues.
#pragma once
#include "blas_matrices.hpp"

namespace uncuda_sim::blas {
namespace {

enum PointerMode { on_host, on_device, device_vectors, alpha_vector_beta_zero, alpha_vector_beta_host };

// cuBLASLt's GELU is the approximation by tanh.
constexpr double gelu_slope = 0.79788456080286535588, gelu_cubic = 0.044715;
double gelu_tanh(double x) { return std::tanh(gelu_slope * (x + gelu_cubic * x * x * x)); }
double gelu_derivative(double x) {
    const double t = gelu_tanh(x);
    return (1 + t + x * (1 - t * t) * gelu_slope * (1 + 3 * gelu_cubic * x * x)) / 2;
}

double scale_at(const float *scale) { return scale ? (check_buffer(scale, sizeof *scale), *scale) : 1; }

void write_row_sums(const Dense &values, const Matrix &to) {
    for (Index row = 0; row < values.rows; ++row) {
        Number sum = 0;
        for (Index column = 0; column < values.columns; ++column) sum += values(row, column);
        set(to, row, 0, sum);
    }
}

// ReLU's auxiliary matrix has a bit for each element, and its steps count bits.
uint8_t &mask_byte(const Matrix &mask, Index index, Index row, Index column) {
    const Index byte = (index * mask.stride + column * mask.column_step + row) / 8;
    check_buffer(mask.base, byte + 1);
    return static_cast<uint8_t *>(const_cast<void *>(mask.base))[byte];
}

void run_matmul(const Matmul &call, Index index, const Factor &alpha, const Factor &beta) {
    const unsigned epilogue = call.epilogue;
    const Matrix a = member(call.a, index), b = member(call.b, index), d = member(call.d, index);
    const Matrix biases =
        epilogue & (bias | bias_gradient | gradient_of_a | gradient_of_b) ? member(call.bias, index) : d;
    const Matrix saved = epilogue & auxiliary && epilogue & (gelu | backward_gelu) ? member(call.auxiliary, index) : d;
    const bool alphas = call.pointer_mode >= device_vectors, betas = call.pointer_mode == device_vectors;
    const Matrix alpha_vector = member(any_vector(call.alpha, alphas ? d.rows : 0, 1));
    const Matrix beta_vector = member(any_vector(call.beta, betas ? d.rows : 0, 1));
    const Number p = *alpha, q = *beta;
    const Matrix c = q != 0. ? member(call.c, index) : d;
    const double product_scale = scale_at(call.a_scale) * scale_at(call.b_scale);
    const double c_scale = scale_at(call.c_scale), d_scale = scale_at(call.d_scale);
    Dense result = product(Dense(a), Dense(b));
    double largest = index ? scale_at(call.largest) : 0;
    for_elements(d, [&](Index row, Index column) {
        Number value = times(alphas ? get(alpha_vector, row) : p, product_scale * result(row, column));
        if (q != 0.) value += times(betas ? get(beta_vector, row) : q, c_scale * get(c, row, column));
        if (epilogue & bias) value += get(biases, row);
        const double x = value.real();
        if (epilogue & auxiliary && epilogue & gelu) set(saved, row, column, x);
        if (epilogue & auxiliary && epilogue & relu) {
            uint8_t &byte = mask_byte(call.auxiliary, index, row, column);
            byte = (byte & ~(1 << row % 8)) | (x > 0) << row % 8;
        }
        if (epilogue & relu) value = std::max(x, 0.);
        if (epilogue & gelu) value = x * (1 + gelu_tanh(x)) / 2;
        if (epilogue & backward_relu) value = mask_byte(call.auxiliary, index, row, column) >> row % 8 & 1 ? x : 0;
        if (epilogue & backward_gelu) value = x * gelu_derivative(get(saved, row, column).real());
        if (call.largest) largest = std::max(largest, abs(value));
        result.put(row, column, value);
        set(d, row, column, d_scale * value);
    });
    if (epilogue & bias_gradient) write_row_sums(result, biases);
    if (epilogue & gradient_of_a) write_row_sums(Dense(a), biases);
    if (epilogue & gradient_of_b) write_row_sums(Dense(b.transpose()), biases);
    if (call.largest) check_buffer(call.largest, sizeof(float)), *call.largest = largest;
}

} // namespace

Outcome matmul(Stream *stream, const Matmul &call) {
    Context context{stream, call.pointer_mode == on_device};
    const Scalar alpha = call.pointer_mode >= device_vectors ? one : call.alpha;
    const Scalar beta = call.pointer_mode == device_vectors           ? one
                        : call.pointer_mode == alpha_vector_beta_zero ? zero
                                                                      : call.beta;
    if (Outcome bad = check(&context, {call.a, call.b, call.c, call.d}, {call.alpha, beta})) return bad;
    if (call.epilogue & (bias | bias_gradient | gradient_of_a | gradient_of_b) && !call.bias.base) return bad_value;
    if (call.epilogue & auxiliary && !(call.auxiliary.base && call.auxiliary.valid)) return bad_value;
    return for_batch(&context, call.d.count,
                     [=, alpha = factor(&context, alpha), beta = factor(&context, beta)](Index index) {
                         run_matmul(call, index, alpha, beta);
                     });
}

} // namespace uncuda_sim::blas
