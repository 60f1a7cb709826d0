// Stacks, and the switch between them: only the registers that a call must preserve.
#include <sys/mman.h>
#include <unistd.h>

#include "internal.hpp"

#if defined(__x86_64__)
asm(R"(
    .pushsection .text
    .globl uncuda_switch_stacks
    .type uncuda_switch_stacks, @function
uncuda_switch_stacks:
    pushq %rbp; pushq %rbx; pushq %r12; pushq %r13; pushq %r14; pushq %r15
    movq %rsp, (%rdi)
    movq %rsi, %rsp
    popq %r15; popq %r14; popq %r13; popq %r12; popq %rbx; popq %rbp
    ret
    .globl uncuda_start_fiber
    .type uncuda_start_fiber, @function
uncuda_start_fiber:
    .cfi_startproc
    .cfi_undefined rip
    callq *%rbx
    ud2
    .cfi_endproc
    .popsection
)");
constexpr int saved_words = 7, entry_word = 4, return_word = 6;
#elif defined(__aarch64__)
asm(R"(
    .pushsection .text
    .balign 4
    .globl uncuda_switch_stacks
    .type uncuda_switch_stacks, %function
uncuda_switch_stacks:
    sub sp, sp, #160
    stp x19, x20, [sp, #0];  stp x21, x22, [sp, #16]; stp x23, x24, [sp, #32]
    stp x25, x26, [sp, #48]; stp x27, x28, [sp, #64]; stp x29, x30, [sp, #80]
    stp d8, d9, [sp, #96];   stp d10, d11, [sp, #112]
    stp d12, d13, [sp, #128]; stp d14, d15, [sp, #144]
    mov x2, sp
    str x2, [x0]
    mov sp, x1
    ldp x19, x20, [sp, #0];  ldp x21, x22, [sp, #16]; ldp x23, x24, [sp, #32]
    ldp x25, x26, [sp, #48]; ldp x27, x28, [sp, #64]; ldp x29, x30, [sp, #80]
    ldp d8, d9, [sp, #96];   ldp d10, d11, [sp, #112]
    ldp d12, d13, [sp, #128]; ldp d14, d15, [sp, #144]
    add sp, sp, #160
    ret
    .globl uncuda_start_fiber
    .type uncuda_start_fiber, %function
uncuda_start_fiber:
    .cfi_startproc
    .cfi_undefined x30
    blr x19
    brk #0
    .cfi_endproc
    .popsection
)");
constexpr int saved_words = 20, entry_word = 0, return_word = 11;
#else
#error "the simulator runs on x86-64 and aarch64 only"
#endif

extern "C" void uncuda_start_fiber();

namespace uncuda_sim {

Fiber *create_fiber() {
    size_t guard = 64 * 1024;
    void *mapping = mmap(nullptr, guard + stack_bytes, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (mapping == MAP_FAILED || mprotect(mapping, guard, PROT_NONE)) fault("no memory for a thread's stack");
    return new Fiber{nullptr, static_cast<char *>(mapping) + guard};
}

void rewind_fiber(Fiber &fiber, void (*entry)()) {
    // Stacks that all start at one page offset would evict each other from the cache.
    static __thread unsigned turn;
    size_t stagger = ++turn * 5 % 512 * 64;
    void **frame = reinterpret_cast<void **>(fiber.stack + stack_bytes - stagger) - saved_words;
    memset(frame, 0, saved_words * sizeof *frame);
    frame[entry_word] = reinterpret_cast<void *>(entry);
    frame[return_word] = reinterpret_cast<void *>(uncuda_start_fiber);
    fiber.stack_pointer = frame;
}

} // namespace uncuda_sim
