"""nvcc's flags and CUDA's libraries, as `nvcc --help` of CUDA 13 lists them, with some older ones and Clang's."""

import re


def _table(text: str) -> dict[str, str]:
    """`name` or `name/short` to each spelling and the long one."""
    pairs = (entry.partition("/") for entry in text.split())
    return {
        spelling: f"--{name}"
        for name, _, short in pairs
        for spelling in (f"--{name}", f"-{short or name}", f"-{name}")
    }


_DROPPED_SWITCHES = _table(
    "allow-unsupported-compiler augment-host-linker-script/aug-hls device-w/dw display-error-number/err-no "
    "dlink-time-opt/dlto dont-use-profile/noprof expt-extended-lambda expt-relaxed-constexpr extended-lambda "
    "extensible-whole-program/ewp extra-device-vectorization forward-unknown-opts "
    "forward-unknown-to-host-compiler forward-unknown-to-host-linker gen-opt-lto generate-line-info/lineinfo "
    "jobserver keep keep-device-functions link lto no-compress no-device-link/nodlink "
    "no-display-error-number/no-err-no no-host-device-initializer-list/nohdinitlist "
    "no-host-device-move-forward/nohdmoveforward objdir-as-tempdir/objtemp resource-usage/res-usage restrict "
    "source-in-ptx/src-in-ptx use-local-env use_fast_math Wdefault-stream-launch Wext-lambda-captures-this "
    "Wmissing-launch-bounds Wno-deprecated-gpu-targets device-emulation/deviceemu qpp-config"
)
_DROPPED_OPTIONS = _table(
    "archiver-binary/arbin brief-diagnostics/brief-diag compiler-bindir/ccbin compress-mode cudadevrt cudart "
    "cudafe-options/Xcudafe device-entity-has-hidden-visibility device-stack-protector diag-error "
    "diag-suppress diag-warn dopt fatbin-options/Xfatbin fmad ftz generate-code/gencode gpu-architecture/arch "
    "gpu-code/code gpu-name cuda-gpu-arch cuda-path host-compilation opencc-options/Xopencc jump-table-density/jtd keep-dir libdevice-directory/ldir maxrregcount "
    "nvlink-options/Xnvlink Ofast-compile/Ofc optimization-info/opt-info prec-div prec-sqrt "
    "ptxas-options/Xptxas relocatable-device-code/rdc split-compile split-compile-extended "
    "static-global-template-stub target-directory/target-dir threads/t default-stream"
)
_OTHER_SWITCHES = _table(
    "compile/c cubin cuda debug/g device-c/dc device-debug/G device-link/dlink disable-warnings/w fatbin lib "
    "generate-dependencies/M generate-dependencies-with-compile/MD generate-dependency-targets/MP "
    "generate-nonsystem-dependencies/MM generate-nonsystem-dependencies-with-compile/MMD ltoir m64 "
    "no-exceptions/noeh optix-ir preprocess/E profile/pg ptx run shared verbose/v"
)
_OTHER_OPTIONS = _table(
    "compiler-options/Xcompiler define-macro/D dependency-output/MF dependency-target-name/MT "
    "ftemplate-backtrace-limit ftemplate-depth include-path/I library/l library-path/L linker-options/Xlinker "
    "machine/m optimize/O options-file/optf output-directory/odir output-file/o pre-include/include quote-include/iquote std "
    "system-include/isystem undefine-macro/U x"
)
LONG_NAMES = _DROPPED_SWITCHES | _DROPPED_OPTIONS | _OTHER_SWITCHES | _OTHER_OPTIONS
TAKES_VALUE = frozenset({*_DROPPED_OPTIONS.values(), *_OTHER_OPTIONS.values()})
DROPPED = frozenset({*_DROPPED_SWITCHES.values(), *_DROPPED_OPTIONS.values()})
"""They choose NVIDIA hardware, tune its code, or allow what other compilers always do."""
CHOOSES_GPUS = frozenset({"--generate-code", "--gpu-architecture", "--gpu-code", "--cuda-gpu-arch"})

RESPELLED = {
    "--compile": "-c",
    "--debug": "-g",
    "--define-macro": "-D{}",
    "--dependency-output": "-MF {}",
    "--dependency-target-name": "-MT {}",
    "--device-c": "-c",
    "--device-debug": "-g",
    "--disable-warnings": "-w",
    "--ftemplate-backtrace-limit": "-ftemplate-backtrace-limit={}",
    "--ftemplate-depth": "-ftemplate-depth={}",
    "--generate-dependencies": "-M",
    "--generate-dependencies-with-compile": "-MD",
    "--generate-dependency-targets": "-MP",
    "--generate-nonsystem-dependencies": "-MM",
    "--generate-nonsystem-dependencies-with-compile": "-MMD",
    "--include-path": "-I{}",
    "--library": "-l{}",
    "--library-path": "-L{}",
    "--m64": "-m64",
    "--machine": "-m{}",
    "--no-exceptions": "-fno-exceptions",
    "--optimize": "-O{}",
    "--output-file": "-o {}",
    "--pre-include": "-include {}",
    "--preprocess": "-E",
    "--profile": "-pg",
    "--quote-include": "-iquote {}",
    "--shared": "-shared",
    "--std": "-std={}",
    "--system-include": "-isystem {}",
    "--undefine-macro": "-U{}",
    "--verbose": "-v",
    "--x": "-x {}",
}
TAKES_LIST = frozenset(
    "--define-macro --undefine-macro --include-path --library --library-path --system-include "
    "--pre-include".split()
)
NAMES_FOLDER = frozenset({"--include-path", "--library-path", "--quote-include", "--system-include"})
LINKS_DEVICE_CODE = frozenset({"--relocatable-device-code=true", "--device-c", "--device-link"})

UNMISTAKABLE = frozenset(
    "--compiler-bindir --compiler-options --cudafe-options --default-stream --expt-extended-lambda "
    "--expt-relaxed-constexpr --extended-lambda --fmad --ftz --generate-code --generate-line-info "
    "--maxrregcount --prec-div --prec-sqrt --ptxas-options --relocatable-device-code --use_fast_math "
    "--Wno-deprecated-gpu-targets".split()
)
"""No other tool has these, so they are translated even where nvcc is not seen to get them."""

DOUBTS = {
    "--default-stream=per-thread": "each thread now shares one default stream, which waits for the others. "
    "Create streams where work must overlap.",
    "--fmad=false": "kernels may now fuse a multiplication with an addition. If the last bit matters, "
    "write __fmul_rn and __fadd_rn.",
    "--ftz=true": "kernels may now keep denormal numbers, which were flushed to zero.",
}
"""Why dropping the flag can show, where the target has no counterpart."""
_LOADED = "it makes NVIDIA device code. Build the kernels into the program instead."
REFUSALS = {
    "--cubin": _LOADED,
    "--cuda": _LOADED,
    "--fatbin": _LOADED,
    "--ltoir": _LOADED,
    "--optix-ir": _LOADED,
    "--ptx": _LOADED,
    "--device-link": "the final link joins device code. Remove this step.",
    "--lib": "compile with -c, and pack the objects with `ar rcs`.",
    "--options-file": "the flags in that file are not read. Write them here, and translate again.",
    "--output-directory": "name the output with -o.",
    "--run": "run the program in a command of its own.",
}

WARNING_KINDS = re.compile(
    r"(?:all-warnings|cross-execution-space-call|reorder|default-stream-launch|missing-launch-bounds"
    r"|ext-lambda-captures-this|deprecated-declarations)(?:,.*)?"
)
"""The values of nvcc's -Werror."""
HOST_FLAG = re.compile(
    r"-(?:[OWfgm].*|S|s|pthread|static.*|rdynamic|(?:no-)?pie|pipe|pedantic.*|i(?:system|quote|dirafter).*"
    r"|M[A-Z].*|o.+|x.+|save-temps|-version|-coverage|-sysroot.*|\$.*|)"
)
"""What every C++ compiler takes."""

RUNTIME_LIBRARIES = frozenset({"cuda", "cuda_driver", "cudadevrt", "cudart", "culibos", "toolkit"})
LIBRARY = re.compile(
    r"(cuda|cuda_driver|cudadevrt|cudart|culibos|cublas|cublasLt|cudla|cudnn|cufftw?|cu[fF]ile|cupti|curand"
    r"|cusolver|cusparse(?:Lt)?|cutensor|cutil\w*|nccl|npp[a-z]+|nvToolsExt|nvtx3|nvJitLink|nvjpeg|nvml"
    r"|nvidia-ml|nvrtc|nvvm)(?:_static\w*)?"
)
TOOLKIT_FOLDER = re.compile(
    r"(?:/|[A-Za-z]:).*?(?:\b[cC][uU][dD][aA](?:[-/\\]v?[\d.]+)?|/math_libs(?:/[\d.]+)?)[/\\]+"
    r"(?:include|lib(?:64)?|targets|extras)\b.*"
)
TOOLS = frozenset(
    "__nvcc_device_query bin2c compute-sanitizer cuda-gdb cuda-memcheck cuobjdump fatbinary ncu nsys nvc++ "
    "nvdisasm nvidia-smi nvlink nvprof nvprune ptxas".split()
)


def program_name(word: str) -> str:
    """Return the program's name in a word that starts a command."""
    return word.lstrip("@+-").replace('"', "").replace("'", "").rpartition("/")[2].removesuffix(".exe")


def is_compiler(word: str) -> bool:
    return "nvcc" in word and program_name(word) == "nvcc"
