"""Barriers and warp calls that threads reach from two places, or that SYCL's inactive work-items cannot join."""

import pytest

import translator
from tests.translating import found, make_tree, uncuda

HELPERS = (
    "__device__ void wait() { __syncthreads(); } "
    "__device__ int sum(int v) { return v + __shfl_xor_sync(0xffffffff, v, 1); } "
    "__device__ int some(unsigned mask, int v) { return __shfl_sync(mask, v, 0); }\n"
)
KERNEL = "__global__ void k(int *p, int n) { __shared__ int s[128]; int t = threadIdx.x; %s }"


def reports(target, body, before=HELPERS):
    return found(translator.translate(before + KERNEL % body, target, "input.cu"))


@pytest.mark.parametrize(("target", "code"), [("hip", "UC201"), ("sycl", "UC111"), ("opencl", "UC111")])
@pytest.mark.parametrize(
    "body",
    [
        "if (t < 64) { wait(); p[t] = s[t]; } else { s[t - 64] = t; wait(); }",
        "while (n--) if (t < 64) { if (p[t]) continue; __syncthreads(); p[t] = s[t]; } else { s[t] = t; __syncthreads(); }",
        "if (t < 64) { wait(); p[t] = s[t]; return; } s[t - 64] = t; wait();",
        "if (t < n) { __syncthreads(); p[t] = s[t]; } if (t >= n) { s[t - n] = t; __syncthreads(); }",
        "switch (t / 64) { case 0: wait(); p[t] = s[t]; break; default: s[t - 64] = t; wait(); }",
    ],
)
def test_barriers_that_pair_up_across_branches_are_reported(target, code, body):
    assert reports(target, body) == [(code, 2)]


@pytest.mark.parametrize(("target", "expected"), [("hip", [("UC201", 2)]), ("sycl", []), ("opencl", [])])
def test_sycl_and_opencl_pair_the_plain_barriers_of_an_if_and_its_else(target, expected):
    body = "if (t < 64) { __syncthreads(); p[t] = s[t]; } else { s[t - 64] = t; __syncthreads(); }"
    assert reports(target, body) == expected


@pytest.mark.parametrize("target", ["hip", "sycl", "opencl"])
@pytest.mark.parametrize(
    "body",
    [
        "if (t < n) p[t] = sum(t); else sum(0);",
        "if (t >= n) { sum(0); return; } p[t] = sum(t);",
        "p[t] = p[t] > 0 ? sum(t) : sum(0);",
        "if (t < warpSize / 2) p[t] = sum(t); else sum(0);",
        "if (p[t] & 32) p[t] = sum(t); else sum(0);",
        "const int v = p[t]; if (v < 64) p[t] = sum(t); else sum(0);",
        "if (2 * t < 32) p[t] = sum(t); else sum(0);",
        "if (__shfl_sync(~0u, t, t ^ 1) == n) p[t] = sum(t); else sum(0);",
        "if (t & 32 - 1) p[t] = sum(t); else sum(0);",
        "const int warps = n; if (t < warps) p[t] = sum(t); else sum(0);",
        "const unsigned all = ~0u; if (p[t]) n = __any_sync(all, n); else t = __any_sync(all, t); *p = n + t;",
    ],
)
def test_warp_calls_that_lanes_may_reach_from_two_places_are_reported(target, body):
    assert reports(target, body) == [("UC201", 2)]


@pytest.mark.parametrize("target", ["hip", "sycl"])
@pytest.mark.parametrize(
    "body",
    [
        "if (blockIdx.x) { wait(); p[t] = s[t]; } else { s[t] = t; wait(); }",
        "if (t / 32 == n) p[t] = sum(t); else sum(0);",
        "const int warp = t >> 5; if (warp) p[t] = sum(t); else sum(0);",
        "if (t < 64) p[t] = sum(t); else sum(0);",
        "if (t >> 5 & 1) p[t] = sum(t); else sum(0);",
        "if (p[t / 32] & 32) p[t] = sum(t); else sum(0);",
        "if (__shfl_sync(~0u, p[t], n)) p[t] = sum(t); else sum(0);",
        "if (t & 32) p[t] = sum(t); else sum(0);",
        "unsigned mask = __ballot_sync(~0u, t < n); if (t < n) p[t] = some(mask, t); else some(~mask, 0);",
    ],
)
def test_paths_that_a_whole_block_or_warp_takes_are_not_reported(target, body):
    assert reports(target, body) == []


@pytest.mark.parametrize("target", ["hip", "sycl", "opencl"])
@pytest.mark.parametrize("call", ["wait()", "sum(t)"])
@pytest.mark.parametrize(
    ("body", "is_reported"),
    [
        ("if (t % 2) { FIRST } if (~t & 1) { SECOND }", True),
        ("if (n) { if (t < n) { FIRST } } s[t]++; for (int i = 0; i < n; ++i) if (t >= n) { SECOND }", True),
        ("if (t < n) { FIRST } s[t]++; if (t < n) p[t] = 0; else { SECOND }", True),
        ("if (t < n) { FIRST } if (t < n) { SECOND }", False),
        ("if (t < 20) { FIRST } if (t < 10) { SECOND }", False),
        ("if (n > 1) { FIRST } if (t < n) { SECOND }", False),
        ("if (n) { if (t % 2) { FIRST } } else { if (t % 3) { SECOND } }", False),
    ],
)
def test_two_branches_that_are_apart_or_unlike_get_a_warning(target, call, body, is_reported):
    body = body.replace("FIRST", f"{call}; p[t] = s[t ^ 1];").replace("SECOND", f"s[t] = t; {call};")
    assert reports(target, body) == [("UC201", 2)] * is_reported


FUNCTOR = "struct S { __device__ int operator()(int v) { CALL; return v; } };"
HELPER = "__device__ int f(int v) { CALL; return v; }"
FIRST, SECOND = "p[t] = f(t); p[t] += s[0];", "s[t] = 1; f(0);"


@pytest.mark.parametrize(
    ("target", "call", "code"),
    [("hip", "v += __shfl_xor_sync(~0u, v, 1)", "UC201"), ("sycl", "__syncthreads()", "UC111")],
)
@pytest.mark.parametrize(
    ("before", "body"),
    [
        (FUNCTOR, f"S f; if (t < n) {{ {FIRST} }} else {{ {SECOND} }}"),
        (FUNCTOR + "template <class F> __device__ int g(F f) { return f(1); }", "if (t < n) p[t] = g(S()); else s[t] = g(S());"),
        ("", f"auto f = [](int v) {{ CALL; return v; }}; if (t < n) {{ {FIRST} }} else {{ {SECOND} }}"),
        ("struct S { int v; __device__ void operator+=(int) { CALL; } };", "S a{t}; if (t < n) a += 1; else a += 0;"),
        ("struct S { __device__ S(int v) { CALL; } };", "if (t < n) { S a(t); } else { S b(0); }"),
        ("struct S { int v; __device__ ~S() { CALL; } };", "S a{t}; if (t >= n) return; a.v++;"),
        (HELPER, f"if (n) {{ if (t < n) {{ {FIRST} return; }} }} {SECOND}"),
        (HELPER, f"if (t < n) s[t] = 0; else {{ {FIRST} return; }} {SECOND}"),
        (HELPER, f"if (t < n) {{ {FIRST} }} if (n <= t) {{ {SECOND} }}"),
        (HELPER, f"const bool in = t < n; if (in) {{ {FIRST} }} if (t >= n) {{ {SECOND} }}"),
    ],
)  # fmt: skip
def test_a_meeting_is_found_through_objects_and_nested_branches(target, call, code, before, body):
    assert set(reports(target, body.replace("CALL", call), before.replace("CALL", call) + "\n")) == {
        (code, 2)
    }
    whole_blocks = (
        body.replace("CALL", call)
        .replace("t < n", "3 < n")
        .replace("t >= n", "3 >= n")
        .replace("<= t", "<= 3")
    )
    assert reports(target, whole_blocks, before.replace("CALL", call) + "\n") == []


@pytest.mark.parametrize(("lanes", "expected"), [(32, [("UC201", 3)]), (8, [])])
def test_a_tile_of_a_whole_warp_meets_like_a_warp(lanes, expected):
    before = "#include <cooperative_groups.h>\nusing namespace cooperative_groups;\n"
    body = f"auto w = tiled_partition<{lanes}>(this_thread_block()); if (t < n) *p = w.shfl(t, 0); else w.shfl(0, 0);"
    assert reports("hip", body, before) == expected


@pytest.mark.parametrize(("effect", "expected"), [("atomicAdd(&taken, 1);", [("UC201", 2)]), ("", [])])
def test_sycl_warns_if_inactive_work_items_may_construct_an_object_with_effects(effect, expected):
    before = (
        f"__device__ int taken; struct Ticket {{ __device__ Ticket() {{ {effect} }} }};\ntemplate <class T> "
    )
    assert reports("sycl", "if (t >= n) return; T ticket; __syncthreads();", before) == expected


@pytest.mark.parametrize(
    ("swap", "codes"),
    [
        ("while (atomicCAS(p, 0, 1)) {}", ["UC204", "UC212"]),
        ("while (!try_lock(p + n)) {}", ["UC204", "UC212"]),
        (
            "for (;;) { int free = *p; if (free > 0 && atomicCAS(p, free, free - 1) == free) break; }",
            ["UC212"],
        ),
        ("for (;;) { int seen = *p; if (atomicCAS(p, seen, seen * 3) == seen) break; }", []),
        ("while (atomicCAS(&p[n], 0, 1)) ++n;", []),
    ],
)
def test_opencl_reports_lock_step_only_where_a_barrier_could_wait_for_a_lock(swap, codes):
    before = "__device__ bool try_lock(int *lock) { return !atomicExch(lock, 1); }\n"
    found = reports("opencl", f"volatile int *v = s; v[t] += v[t + 1]; {swap}", before)
    assert sorted(code for code, _ in found) == codes


def test_launches_from_two_branches_are_no_meeting():
    host = "#define RUN k<<<1, 32>>>(p, 1)\nvoid run(int *p, int n) { if (std::rand()) RUN; else RUN; }\n"
    assert found(translator.translate(HELPERS + KERNEL % "p[t] = sum(t);" + "\n" + host, "sycl")) == []


def test_sycl_takes_an_arm_that_only_waits():
    assert reports("sycl", "if (t < n) { s[t] = t; wait(); p[t] = s[0]; } else { __syncthreads(); }") == []


@pytest.mark.parametrize(
    ("before", "body"),
    [
        ("__device__ int f() { __syncthreads(); return 1; }", "p[t] = t < n ? f() : 0;"),
        ("__device__ int f() { __syncthreads(); return 1; }", "p[t] = t < n && f();"),
        ("#define EACH(i) for (int i = threadIdx.x; i < n; i += 64)", "EACH(i) { __syncthreads(); }"),
        ("#define STEP if (t < n) { s[t] = 1; __syncthreads(); }", "STEP"),
        ("#define SKIP(c) if (c) continue", "for (int i = 0; i < n; ++i) { SKIP(t > i); __syncthreads(); }"),
        ("struct S { __device__ void operator+=(int) { __syncthreads(); } };", "S a; if (t) return; a += 1;"),
        (
            "struct S { __device__ void operator()() { __syncthreads(); } };",
            "S *a = 0; if (t) return; (*a)();",
        ),
        ("#define WAIT __syncthreads();", "if (t >= n) return; WAIT p[t] = 1;"),
        ("struct S { __device__ S() { __syncthreads(); } };", "if (t) return; S a;"),
    ],
)
def test_a_barrier_that_inactive_work_items_cannot_join_is_refused(before, body):
    assert reports("sycl", body, before + "\n") == [("UC111", 2)]


def test_a_functor_from_a_header_is_refused(tmp_path):
    files = {
        "step.h": "struct Step { __device__ void operator()() { __syncthreads(); } };\n",
        "main.cu": '#include "step.h"\n' + KERNEL % "Step step; if (t >= n) return; step();",
    }
    assert found(translator.translate_tree(make_tree(tmp_path, files), "sycl")) == [("UC111", 2)]


def test_the_callers_in_other_files_decide_whether_a_helper_diverges(tmp_path):
    helper = "__device__ void turns(int count) { for (int i = 0; i < count; ++i) __syncthreads(); }\n"
    for argument, is_predicated in [("n", False), ("t", True), ("n + 1", False)]:
        files = {"turns.h": helper, "main.cu": '#include "turns.h"\n' + KERNEL % f"turns({argument});"}
        result = translator.translate_tree(make_tree(tmp_path, files), "sycl")
        assert (found(result), "any_active" in result.files["turns.h"]) == ([], is_predicated)


def test_with_no_compiler_for_libclang_what_is_in_doubt_is_reported(tmp_path, monkeypatch):
    body = "struct { int at; } side{n}; int &way = side.at; if (way) { wait(); p[t] = s[t]; } else { s[t] = t; wait(); }"
    make_tree(tmp_path, {"a.cu": HELPERS + KERNEL % body})
    monkeypatch.setenv("PATH", "")
    done = uncuda("translate", "a.cu", "--to", "hip", "-o", "out", "--no-cache", cwd=tmp_path)
    assert (done.returncode, done.stderr.count(b"warning[UC201]")) == (0, 1)
