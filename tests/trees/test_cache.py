"""A run with the cache gives what one without it does, and redoes little."""

import random
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import translator
from tests.translating import make_tree
from translator.analysis import view
from translator.pipeline import translation
from translator.pipeline.file_worker import FileWorker
from translator.pipeline.replay import replayed
from translator.rewrite.settings import Settings
from translator.source.file import SourceFile
from translator.targets import TARGET_NAMES, target_named
from translator.tree import cache
from translator.tree.discovery import read_tree
from translator.typed.front.sources import Sources

CHECKOUT = Path(__file__).parents[2]
FILES = {
    "app/main.cu": '#include "util.cuh"\n#include "lib.h"\nint main() { k<<<1, 32>>>(0); cudaCheck(1); }\n',
    "app/util.cuh": "__device__ int far(int);\n__global__ void k(int *p) { *p = far(__shfl_sync(~0u, *p, 0)); }\n",
    "lib/lib.h": "int lanes();\n",
    "lib/lib.cu": '#include "lib.h"\nint lanes() { cudaDeviceProp p; return p.warpSize + p.major * 2; }\n',
    "alone.cu": "void f(void *p) { cudaFree(p); }\n",
}
# Each line changes what some other file becomes, or what is said of it.
LINES = [
    "void cudaCheck(int);",
    "#define cudaFree(p) 0",
    "#define T 1",
    "#define value 1",
    "__device__ int far(int v) { return v + threadIdx.y; }",
    "__device__ int far(int v) { return v; }",
    "void ask(cudaDeviceProp *p) { cudaGetDeviceProperties(p, 0); }",
    "inline void late() { k<<<dim3(1, 1), dim3(4, 8)>>>(0); cudaFree(0); cudaGetLastError(); }",
    "struct Mine { int warpSize, major; };",
    "extern __device__ int ticks;",
    "__device__ int ticks;",
    "__device__ int __shfl_sync(unsigned, int, int);",
    "using namespace cooperative_groups;",
    "#include <cuda_fp16.h>",
    "#include <cublas_v2.h>",
    '#include "../outside.h"',
    '#include "alone.cu"',
    '#include "new.h"',
    'namespace inner {\n#include "util.cuh"\n}',
    'const char *name = "new.cu";',
    "// a comment",
]


class Shelf(dict):
    def load(self, key, is_shared=False):
        return self.get(key)

    def save(self, key, data, is_shared=False):
        self[key] = data

    def __bool__(self):
        return True


def translate(files, target="hip", settings=None, **options):
    sources = [SourceFile(path, text) for path, text in sorted(files.items()) if not path.startswith("..")]
    return translation.translate_sources(
        sources,
        target_named(target) if isinstance(target, str) else target,
        settings or Settings(),
        read_outside=lambda path: SourceFile(path, files[path]) if path in files else None,
        **options,
    )


@pytest.fixture
def redone(monkeypatch):
    paths, rewrite = [], FileWorker.rewrite
    monkeypatch.setattr(FileWorker, "rewrite", lambda self, path: paths.append(path) or rewrite(self, path))
    return paths


def edited(files, chance):
    path = chance.choice([*FILES, "../outside.h", "app/new.h", "new.cu"])
    if path in files and chance.random() < 0.3:
        restored = {**files, path: FILES.get(path)}
        return {name: text for name, text in restored.items() if text is not None}
    return {**files, path: files.get(path, "") + chance.choice(LINES) + "\n"}


@pytest.mark.parametrize("target", TARGET_NAMES)
def test_after_any_edits_the_result_is_that_of_a_cold_run(target):
    chance, shelf = random.Random(7), Shelf()
    for _ in range(1 if target_named(target).unit_step else 12):
        files = FILES
        for _ in range(10):
            files = edited(files, chance)
            only = chance.choice([None, None, [chance.choice(list(FILES))]])
            assert translate(files, target, cache=shelf, only=only) == translate(files, target, only=only)


def test_a_run_that_the_cache_answers_starts_no_worker(monkeypatch):
    shelf = Shelf()
    first = translate(FILES, cache=shelf)
    monkeypatch.delattr(FileWorker, "__init__")
    assert translate(FILES, cache=shelf) == first


def test_files_that_share_their_analyses_are_redone_after_any_edit(monkeypatch):
    chance, shelf = random.Random(11), Shelf()
    for _ in range(6):
        files = FILES
        for _ in range(10):
            files = edited(files, chance)
            with monkeypatch.context() as patch:
                patch.setattr(view, "MANY_FILES", 0)
                sharing = translate(files, "sycl", cache=shelf)
            assert sharing == translate(files, "sycl")


def test_headers_share_one_parse_of_their_unit_and_follow_its_edits(redone, monkeypatch):
    loop = "__device__ void @(int *p) { int n; fill(n); for (int i = 0; i < n; i++) __syncthreads(); }\n"
    main = (
        "__device__ void fill(int &n) { n = 4; }\n"
        "__device__ void fill(float n) {}\n"  # Only types can tell which is called.
        '#include "a.cuh"\n#include "b.cuh"\n__global__ void k(int *p) { a(p); b(p); }\n'
    )
    files = {"a.cuh": loop.replace("@", "a"), "b.cuh": loop.replace("@", "b")}
    parses, parse, shelf = [], Sources.parse, Shelf()
    monkeypatch.setattr(Sources, "parse", lambda self: parses.append(self.path) or parse(self))
    for text in (main, main + "// Only libclang sees this edit.\n"):
        del redone[:], parses[:]
        translate({**files, "main.cu": text}, "sycl", cache=shelf)
        assert (sorted(set(redone)), parses) == (["a.cuh", "b.cuh", "main.cu"], ["main.cu"])


@pytest.mark.parametrize("target", ["hip", "sycl"])
def test_a_part_is_translated_as_in_the_whole(target):
    chance, files = random.Random(3), FILES
    for _ in range(20):
        files = edited(files, chance)
        whole, path = translate(files, target), chance.choice(list(FILES))
        part = translate(files, target, only=[path])
        assert part.files.items() <= whole.files.items()
        assert (list(part.paths), part.diagnostics) == (
            [path],
            tuple(d for d in whole.diagnostics if d.path == path),
        )


@pytest.mark.parametrize(
    ("path", "old", "new", "expected"),
    [
        ("alone.cu", "", "", []),
        ("alone.cu", "cudaFree(p)", "cudaFreeHost(p)", ["alone.cu"]),
        ("lib/lib.cu", "return", "int fresh = lanes(); return", ["lib/lib.cu"]),
        (
            "lib/lib.h",
            "int lanes();",
            "int lanes(), more();",
            ["app/main.cu", "app/util.cuh", "lib/lib.cu", "lib/lib.h"],
        ),
    ],
)
def test_only_the_files_that_see_a_change_are_redone(redone, path, old, new, expected):
    shelf = Shelf()
    translate(FILES, cache=shelf)
    changed = {**FILES, path: FILES[path].replace(old, new)}
    for wanted in (expected, []):
        redone.clear()
        translate(changed, cache=shelf)
        assert sorted(set(redone)) == wanted


@pytest.mark.parametrize("target", ["hip", "sycl"])
def test_no_pass_goes_through_the_whole_project(target, monkeypatch):
    """That would be quadratic, and would make every edit redo every file."""
    reads, rewrite = set(), FileWorker.rewrite

    def noting(self, path):
        outcome = rewrite(self, path)
        reads.update(outcome[0].reads.split("\0"))
        return outcome

    monkeypatch.setattr(FileWorker, "rewrite", noting)
    translator.translate_tree(CHECKOUT / "corpus", target)
    assert {read for read in reads if read.endswith(" *")} <= {"units *"}
    assert reads


CHOSEN = {
    **FILES,
    "arch.cu": "#if __CUDA_ARCH__ > 700\nint mine();\n#endif\n",
    "old.h": "#ifdef OLD\n#include <npp.h>\n#define cudaFree(p) 0\n#endif\ntypedef theirs cudaStream_t;\n",
    "uses_old.cu": '#include "old.h"\n#include "far.h"\ncudaStream_t s;\nvoid g(void *p) { cudaFree(p); }\n',
    "pastes.cu": "#define CALL(verb) gpu##verb()\n#define GLUE(a, b) a##b\nint x = CALL(Go), y = GLUE(gpu, Stop);\n",
    "space.h": "using namespace lib;\n",
    "uses_space.cu": '#include "space.h"\nint z = inner() + cudaMine();\n',
    "late.cu": "void h() { cudaGraphUpload(0, 0); }\n",
    "../elsewhere/far.h": "int far_off = mine();\n",
}
OPTIONS = [
    {"arch": 600},
    {"macros": {"OLD": "undefined"}},
    {"macros": {"OLD": 1}, "definitions": ("OLD",)},
    {"macros": {"cudaMine": 1}, "definitions": ("cudaMine",)},
    {"include_dirs": ("../elsewhere",)},
    {"target_version": (5, 0)},
    {"units": frozenset({"old.h"})},
]
RULES = [
    "mine -> one",
    "mine -> two",
    "theirs -> ours",
    "gpuGo -> portGo",
    "gpuStop -> portStop",
    "lib::inner -> port::inner",
    "keep: cudaMine",
    "cudaFree -> release",
    "<npp.h> -> <rpp.h>",
    "claims /in\\w+/",
]


def with_rules(target, *rules):
    return replace(target_named(target), user_rules=(("my.rules", "\n".join(rules)),) * bool(rules))


@pytest.mark.parametrize("target", TARGET_NAMES)
def test_after_other_options_and_rules_the_result_is_that_of_a_cold_run(target):
    chance, shelf = random.Random(5), Shelf()
    options, rules = {}, []
    for _ in range(4 if target_named(target).unit_step else 20):
        if chance.random() < 0.5:
            options = {name: value for one in chance.sample(OPTIONS, 2) for name, value in one.items()}
        elif (rule := chance.choice(RULES)) in rules:
            rules.remove(rule)
        else:
            rules.append(rule)
        way, only = (
            (with_rules(target, *rules), Settings(**options)),
            chance.choice([None, None, ["alone.cu"]]),
        )
        assert translate(CHOSEN, *way, cache=shelf, only=only) == translate(CHOSEN, *way, only=only)


def test_workers_fill_the_cache_as_one_process_does(request):
    files, shelf = {path: text + "// filler\n" * 10_000 for path, text in FILES.items()}, Shelf()
    together, redone = translate(files, cache=shelf, jobs=2), request.getfixturevalue("redone")
    assert (translate(files, cache=shelf), redone) == (together, [])


def test_a_step_is_replayed_until_an_answer_or_what_it_is_given_changes():
    shelf, texts, runs = Shelf(), {"a": "one", "b": "two"}, []

    def run(given):
        def step(ask):
            runs.append(given)
            return given + ask("length", "a")

        versions = {"length": {path: text.encode() for path, text in texts.items()}}
        return replayed(shelf, "step", given, {"length": lambda path: len(texts[path])}, step, versions)

    assert (run(10), run(10)) == (13, 13)
    texts.update(a="six", b="other")
    assert (run(10), runs) == (13, [10])
    texts.update(a="seven")
    assert (run(10), run(20), runs) == (15, 25, [10, 10, 20])


@pytest.fixture
def on_disk(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "_code_version", lambda: b"version")
    return cache.DiskCache(str(tmp_path / "cache"), "project", b"version")


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-1], lambda data: data.replace(b"hipFree", b"hipFail")]
)
def test_a_damaged_entry_is_not_believed(on_disk, damage):
    expected = translate(FILES, cache=on_disk)
    entries = list(Path(on_disk.folder).iterdir())
    for entry in entries:
        entry.write_bytes(damage(entry.read_bytes()))
    assert entries
    assert translate(FILES, cache=on_disk) == expected


def test_an_entry_of_other_code_is_not_read(on_disk):
    on_disk.save("key", b"data")
    assert (on_disk.load("key"), on_disk._replace(version=b"other").load("key")) == (b"data", None)


def test_a_cache_that_cannot_be_written_is_no_error(on_disk):
    Path(on_disk.folder).write_text("a file is in the way")
    assert translate(FILES, cache=on_disk) == translate(FILES)


def test_old_entries_make_room(on_disk, monkeypatch):
    monkeypatch.setattr(cache, "_MOST_ENTRIES", 3)
    for number in range(6):
        on_disk.save(str(number), b"data")
    assert len(list(Path(on_disk.folder).iterdir())) == 3


def test_a_cache_within_the_sources_is_no_part_of_them(tmp_path, monkeypatch):
    monkeypatch.setenv("UNCUDA_CACHE", str(make_tree(tmp_path, {"a.cu": "", "cache/entry": ""}) / "cache"))
    assert read_tree([tmp_path]).others == []


def test_a_change_to_uncudas_own_rules_or_templates_is_seen(tmp_path, monkeypatch):
    for name in ("translator", "grammars", "templates"):
        shutil.copytree(CHECKOUT / name, tmp_path / name, ignore=shutil.ignore_patterns("simulator"))
    make_tree(tmp_path / "src", {"a.cu": FILES["app/util.cuh"] + FILES["alone.cu"]})
    monkeypatch.setenv("UNCUDA_CACHE", str(tmp_path / "cache"))
    script = (
        "import time, translator, translator.tree.cache as cache; cache._LOADED_BY = time.time_ns();"
        "print(*translator.translate_tree('src', 'hip', cache=True).files.values())"
    )

    def run():
        return subprocess.run(
            [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, check=True
        ).stdout

    assert b"hipFree" in run()
    assert list(tmp_path.glob("cache/translations/*"))
    make_tree(tmp_path, {"translator/targets/hip/rules/a.rules": "cudaFree -> freed\n"})
    frame = tmp_path / "templates/common/frame.j2"
    frame.write_text("// framed\n" + frame.read_text())
    after = run()
    assert (b"freed(p)" in after, b"// framed" in after) == (True, True)


@pytest.mark.parametrize("build_file", [{}, {"Makefile": "app: a.cu\n\tnvcc -o app a.cu\n"}])
def test_build_files_follow_edits_to_the_sources_and_to_themselves(tmp_path, monkeypatch, build_file):
    monkeypatch.setattr("translator.tree.translation.cache_for", lambda root, named, shelf=Shelf(): shelf)  # noqa: B008
    edits = [
        {"a.cu": "int helper;\n", "inc/b.h": "", **build_file},
        {"a.cu": "int main() {}\n"},
        {"a.cu": "int main() { return 0; }\n"},
        {"a.cu": '#include "b.h"\nint main() {}\n'},
        {"inc/b.h": "#include <omp.h>\n"},
        {"inc/b.h": "#include <cublas_v2.h>\n"},
        {"Makefile": "app: a.cu\n\tnvcc -O3 -o app a.cu -lcublas\n"},
    ]
    for edit in edits:
        make_tree(tmp_path, edit)
        assert translator.translate_tree(tmp_path, "hip", cache=True) == translator.translate_tree(
            tmp_path, "hip"
        )


@pytest.mark.parametrize("build_file", [{}, {"Makefile": "app: a.cu\n\tnvcc -DN=2 -o app a.cu\n"}])
def test_build_files_follow_another_definition(tmp_path, monkeypatch, build_file):
    shelf = Shelf()
    monkeypatch.setattr("translator.tree.translation.cache_for", lambda root, named: shelf)
    source = "__global__ void k(int *p) { *p = N; }\nint main() { k<<<1, 1>>>(nullptr); }\n"
    make_tree(tmp_path, {"a.cu": source, **build_file})
    outcomes = []
    for defines in (["N=1"], ["N=2"]):
        warm = translator.translate_tree(tmp_path, "opencl", defines=defines, cache=True)
        assert warm == translator.translate_tree(tmp_path, "opencl", defines=defines)
        outcomes.append((warm.files.get("CMakeLists.txt"), warm.diagnostics))
    assert outcomes[0] != outcomes[1]
