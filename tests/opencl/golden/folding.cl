// The kernels of input.cu, in OpenCL C 1.2.
// Optional features that they need: none.

typedef struct __attribute__((may_alias)) { ushort bits; } uc_nv_bfloat16;
typedef struct { uc_nv_bfloat16 payload[8]; } Packed;
typedef struct __attribute__((may_alias)) { uchar bytes[4]; } uc_bytes_4;

// Defined below the kernels.
uc_nv_bfloat16 uc_nv_bfloat16_make(float value);

float scaled(float value, const float scale) {
  return value * scale;
}

__global uc_nv_bfloat16 *Packed_at(__global Packed *self, int index) {
  return &self->payload[index];
}

__kernel void k(__global Packed *out, __global const float * restrict in) {
  const int at = (uint)get_local_id(0);
  int next = 0;
  out[at].payload[0] = uc_nv_bfloat16_make(scaled(in[at] + 1, 2));
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  *Packed_at(&out[at], next++) = out[0].payload[1];
}

// What uncuda has added.

ushort uc_bfloat16_bits(float value) {
  uint word;
  *(uc_bytes_4 *)&word = *(const uc_bytes_4 *)&value;
  return (ushort)(value != value ? 32767u : (word + 32767u + ((word >> 16) & 1u)) >> 16);
}

void uc_nv_bfloat16_init(uc_nv_bfloat16 *self, float value) {
  self->bits = uc_bfloat16_bits(value);
}

uc_nv_bfloat16 uc_nv_bfloat16_make(float value) {
  uc_nv_bfloat16 self;
  uc_nv_bfloat16_init(&self, value);
  return self;
}
