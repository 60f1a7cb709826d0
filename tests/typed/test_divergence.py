"""Kernels in which `// diverges` marks each `if`, loop and switch at which threads may part ways.

The typed analysis finds just those. The token analysis finds them too, and those that are marked `// in doubt`.
"""

import pytest

from tests.typed.lowering import lowered, sources_of
from translator.analysis.device_calls import DeviceCallGraph
from translator.rewrite.context import Context
from translator.rewrite.hazards.bodies import Bodies
from translator.syntax.statements import LOOPS, escaping_jumps
from translator.targets.portable.divergence import FileDivergence
from translator.typed.analysis.divergence import find_divergence
from translator.typed.ir.span import Span

K = "__global__ void k(int *a, int n)"
KERNELS = {
    "indices": f"""{K} {{
        if (threadIdx.y) *a = 1;  // diverges
        if (blockIdx.x * blockDim.x < gridDim.z + n + warpSize) *a = 2;
        switch (threadIdx.x) {{ case 0: *a = 3; }}  // diverges
    }}""",
    "a macro": f"""#define ID (blockIdx.x * blockDim.x + threadIdx.x)
    {K} {{
        if (ID < n) *a = 1;  // diverges
    }}""",
    "loads": f"""{K} {{
        if (a[n]) *a = 1;
        if (a[threadIdx.x]) *a = 1;  // diverges
        if (*(volatile int *)a) *a = 1;  // diverges
        if (__ldg(a)) *a = 1;
        if (a[1]) return;  // diverges
    }}""",
    "intrinsics": f"""{K} {{
        if (atomicAdd(a, 1)) *a = 1;  // diverges
        if (__shfl_sync(~0u, n, 0)) *a = 1;  // diverges
        if (__popc(n) + sqrtf(n) > 2) *a = 1;  // in doubt
        if (__syncthreads_or(n)) *a = 1;
    }}""",
    "an assignment in some threads": f"""{K} {{
        int all = 0, some = 0, chosen = 0;
        if (n) all = 1;
        if (threadIdx.x) some = 1;  // diverges
        threadIdx.x && (chosen = 1);
        if (all) *a = 1;
        if (some) *a = 1;  // diverges
        if (chosen) *a = 1;  // diverges
    }}""",
    "a value from an earlier iteration": f"""{K} {{
        int first = 0, second = 0;
        for (int i = 0; i < n; ++i) {{
            if (first) *a = 1;  // diverges
            first = second;
            second = threadIdx.x;
        }}
    }}""",
    "leaving an inner loop early": f"""{K} {{
        for (int i = 0; i < n; ++i) {{
            int j = 0;
            for (; j < n; ++j)  // diverges
                if (j == threadIdx.x) break;  // diverges
            if (j) *a = 1;  // diverges
        }}
    }}""",
    "an early return": f"""{K} {{
        if (threadIdx.x >= n) return;  // diverges
        for (int i = 0; i < n; ++i) *a = i;
    }}""",
    "goto": f"""{K} {{
        int seen = 0;
        if (threadIdx.x) goto end;  // diverges
        seen = 1;
    end:
        if (seen) *a = 1;  // diverges
    }}""",
    "a reference": f"""__device__ void get(int &id) {{ id = threadIdx.x; }}
    {K} {{
        int id = 0;
        get(id);
        if (id) *a = 1;  // diverges
    }}""",
    "a constructor and a structured binding": f"""struct Id {{ int x; __device__ Id() : x(threadIdx.x) {{}} }};
    {K} {{
        if (Id().x) *a = 1;  // diverges
        auto [x, y, z] = threadIdx;
        if (y) *a = 1;  // diverges
    }}""",
    "arguments and results": f"""__device__ int twice(int x) {{ return 2 * x; }}
    __device__ int peek(volatile int *flag) {{ return *flag; }}
    __device__ void put(int *a, int own, int common) {{
        if (own) *a = 1;  // diverges
        if (common) *a = 2;
    }}
    {K} {{
        put(a, 0, n);
        put(a, threadIdx.x, twice(n));
        if (twice(n)) *a = 1;
        if (twice(threadIdx.x)) *a = 1;  // diverges
        if (peek(a)) *a = 1;  // diverges
    }}""",
    "a lambda": f"""{K} {{
        auto lane = [] {{ return threadIdx.x % 32; }};
        if (lane()) *a = 1;  // diverges
    }}""",
    "inline PTX": f"""{K} {{
        int lane;
        asm("mov.u32 %0, %%laneid;" : "=r"(lane));
        if (lane) *a = 1;  // diverges
    }}""",
    "cooperative groups": f"""#include <cooperative_groups.h>
    {K} {{
        auto block = cooperative_groups::this_thread_block();
        if (block.size() > 32 + block.group_index().y) *a = 1;
        if (block.thread_rank()) *a = 1;  // diverges
        if (block.thread_index().x) *a = 1;  // diverges
    }}""",
    "a macro that declares or assigns": f"""#define DECLARE const int id = threadIdx.x
    #define LOCATE(row, column) row = blockIdx.x, column = threadIdx.x
    #define NAMED(n) int id_##n = threadIdx.y
    {K} {{
        int row, column;
        DECLARE; LOCATE(row, column); NAMED(2);
        if (id) *a = 1;  // diverges
        if (row) *a = 1;  // in doubt
        if (column) *a = 1;  // diverges
        if (id_2) *a = 1;  // diverges
    }}""",
    "other names for a variable": f"""{K} {{
        int first = 0, second = 0, third = 0, pair[2] = {{}};
        int &same = first, *at = &second, *element = pair;
        auto set = [&] {{ third = threadIdx.x; }};
        same = *at = element[1] = threadIdx.x, set();
        if (first) *a = 1;  // diverges
        if (second) *a = 1;  // diverges
        if (third) *a = 1;  // diverges
        if (pair[1]) *a = 1;  // diverges
    }}""",
    "what a reference sees later, and a choice of targets": f"""{K} {{
        int first = 0, second = 0, third = 0;
        const int &same = first;
        first = (n ? second : third) = threadIdx.x;
        if (same) *a = 1;  // diverges
        if (third) *a = 1;  // diverges
    }}""",
    "a macro that is a whole statement": f"""#define DECLARE int id(threadIdx.x);
    {K} {{
        DECLARE
        if (id) *a = 1;  // diverges
    }}""",
    "a member function": f"""struct Id {{
        unsigned x;
        __device__ bool is_first() const {{ return x == 0; }}
        __device__ void put(int *a) const {{ if (is_first()) *a = 1; }}  // diverges
    }};
    {K} {{ Id{{threadIdx.x}}.put(a); }}""",
    "members and operators": """struct Given { int x = threadIdx.x; };
    struct Set { int x; __device__ void find() { x = threadIdx.x; } };
    struct Converts { __device__ operator int() const { return threadIdx.x; } };
    struct Called { __device__ int operator()() const { return threadIdx.x; } };
    __global__ void k(int *a, Converts converts, Called called) {
        Given given;
        Set set;
        set.find();
        if (given.x) *a = 1;  // diverges
        if (set.x) *a = 1;  // diverges
        if (converts > 3) *a = 1;  // diverges
        if (called()) *a = 1;  // diverges
    }""",
    "a helper that comes after its caller": f"""__device__ void put(int *a, int own, int given = threadIdx.y);
    {K} {{ put(a, threadIdx.x); }}
    __device__ void put(int *a, int own, int given) {{
        if (own) *a = 1;  // diverges
        if (given) *a = 1;  // diverges
    }}""",
    "a case that is left": f"""{K} {{
        int id = 0;
        switch (n) {{ case 0: id = threadIdx.x; break; default: id = 1; }}
        if (id) *a = 1;  // diverges
    }}""",
    "a flag that another thread sets": f"""{K} {{
        for (int i = 0; i < n; ++i) {{  // diverges
            const int found = *a;
            if (found) break;  // diverges
            *a = threadIdx.x;
        }}
    }}""",
    "a flag behind a parameter's field": """struct Search { int *found, *sizes; };
    __global__ void k(int *a, Search search) {
        if (search.sizes[0]) *a = 1;
        if (*search.found) return;  // diverges
        if (a[threadIdx.x]) *search.found = 1;  // diverges
    }""",
    "a function without a body": f"""{K} {{
        if (clock()) *a = 1;  // diverges
    }}""",
}


@pytest.mark.parametrize("name", KERNELS)
def test_the_lines_that_diverge(name):
    kernels, files = lowered(KERNELS[name])
    source = files["main.cu"]
    marked = [number for number, line in enumerate(source.text.splitlines(), 1) if "// diverges" in line]
    assert [source.position(span.start)[0] for span in find_divergence(kernels).branches()] == marked


@pytest.mark.parametrize("name", KERNELS)
def test_the_lines_that_may_diverge_for_all_that_tokens_show(name):
    sources = sources_of({"main.cu": KERNELS[name]})
    context = Context(sources.job, sources.texts["main.cu"])
    bodies = Bodies(context, DeviceCallGraph(context.view))
    divergence = FileDivergence(bodies, bodies.functions, [])
    known = divergence.solve(lambda *_: False).values()
    starts = {context.tokens.starts[one.first] for each in known for one in each.varying if one.children}
    loops = (one for body in divergence.statements.values() for one in body.walk() if one.kind in LOOPS)
    for loop in loops:  # Only the typed analysis counts a loop that some threads leave.
        if any(jump in each.varying for each in known for jump in escaping_jumps(loop.children[0])):
            starts.add(context.tokens.starts[loop.first])
    lines = enumerate(context.source.text.splitlines(), 1)
    marked = {number for number, line in lines if "// diverges" in line or "// in doubt" in line}
    assert {context.source.position(start)[0] for start in starts} == marked


def test_conditions_are_looked_up_by_span():
    kernels, files = lowered("""
        #define SMALL(x) x < 4
        template <class T> __global__ void k(int *a, int n) {
            if ((n > 1)) *a = 1;
            if (SMALL(blockIdx.x)) *a = 1;
            if (SMALL(threadIdx.x)) *a = 1;
            if (T::id() == 7) *a = 1;
        #if 0
            if (n > 2) *a = 1;
        #endif
        }
        struct Block { static __device__ int id() { return blockIdx.x; } };
        struct Thread { static __device__ int id() { return threadIdx.x; } };
        void run() { k<Block><<<1, 1>>>(0, 0), k<Thread><<<1, 1>>>(0, 0); }
    """)
    divergence, text = find_divergence(kernels), files["main.cu"].text
    expected = {
        "(n > 1)": True,
        "SMALL(blockIdx.x)": True,
        "SMALL(threadIdx.x)": False,
        "T::id() == 7": False,
        "n > 2": False,
    }
    spans = {code: Span("main.cu", text.index(code), text.index(code) + len(code)) for code in expected}
    assert {code: divergence.is_uniform(span) for code, span in spans.items()} == expected
