"""Turn a list of nvcc's flags into the target compiler's."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from translator.buildfiles import nvcc
from translator.buildfiles.flag_reader import Flag, host_flags, read_flags, split_list, unquoted
from translator.rewrite.target import Target

Expand = Callable[[str], Sequence[str]]
"""The words that a word of the build file may stand for."""

_ARCHITECTURE = re.compile(r"""["']?(?:sm_|compute_)""")
_STANDARD = re.compile(r"(c|gnu)\+\+(\w\w)")
_YEARS = {"98": 3, "0x": 11, "1y": 14, "1z": 17, "2a": 20, "2b": 23, "2c": 26}
_LOOSE_MATH = (
    "-Ofast -ffast-math -funsafe-math-optimizations -fassociative-math -freciprocal-math -ffinite-math-only "
    "-fno-signed-zeros -fapprox-func -fno-honor-nans -fno-honor-infinities -ffp-model=fast"
).split()
_HOST_DOUBTS = {
    **dict.fromkeys(
        _LOOSE_MATH, "it was for host code alone, and now changes the arithmetic of kernels too."
    ),
    "-Werror": "the new compiler warns of more.",
}


class FlagChange(NamedTuple):
    flag: Flag
    text: str | None = None
    """What the flag's words become; None if they stay."""
    doubt: str = ""
    error: str = ""
    note: str = ""


def translate_flags(
    words: Sequence[str], target: Target, expand: Expand, *, for_nvcc: bool
) -> Iterator[FlagChange]:
    """Yield the change to each flag.

    Unless the words are `for_nvcc`, only flags that no other tool takes are changed.
    """
    flags = list(read_flags(words))
    asked = {target.build.flags.get(flag.setting) for flag in flags if flag.name != "--use_fast_math"}
    for flag in flags:
        written = " ".join(words[flag.first : flag.last + 1])
        if flag.name == "--library" or flag.name in nvcc.NAMES_FOLDER:
            change = _paths_and_libraries(flag, written, target, expand, for_nvcc)
        elif for_nvcc or _is_unmistakable(flag):
            change = _translated(flag, written, target, expand)
        else:
            continue
        if flag.name == "--use_fast_math" and change.text:  # nvcc lets `-ftz=false` and its like override it.
            kept = (word for word in change.text.split() if _opposite(word) not in asked)
            change = change._replace(text=" ".join(kept))
        if change.text in ("-g", "-c") and written != change.text and change.text in words:
            yield FlagChange(flag, "")
        elif change.text not in (None, written) or change.doubt or change.error:
            yield change


def raised_standard(value: str, least: int) -> str:
    """Raise a standard to the least that the target needs: `c++11` may become `c++17`."""
    if match := _STANDARD.fullmatch(value):
        year = _YEARS.get(match[2]) or (int(match[2]) if match[2].isdigit() else least)
        return value if year >= least else f"{match[1]}++{least}"
    return value


def library_for(name: str, target: Target) -> tuple[str, str]:
    """The library that stands in for one of CUDA's, if any; and a doubt, if it has none."""
    stem = match[1] if (match := nvcc.LIBRARY.fullmatch(name)) else name
    if stem in nvcc.RUNTIME_LIBRARIES or stem in target.build.libraries:
        return target.build.libraries.get(stem, ""), ""
    doubt = f"{name} has no counterpart for {target.title}, and is no longer linked. Code that calls it must change."
    return "", doubt


def _opposite(word: str) -> str:
    return word.replace("-fno-", "-f", 1) if word.startswith("-fno-") else word.replace("-f", "-fno-", 1)


def _is_unmistakable(flag: Flag) -> bool:
    is_for_gpu = flag.name in ("--gpu-architecture", "--gpu-code") and _ARCHITECTURE.match(flag.value)
    return flag.name in nvcc.UNMISTAKABLE or bool(is_for_gpu)


def _paths_and_libraries(
    flag: Flag, written: str, target: Target, expand: Expand, for_nvcc: bool
) -> FlagChange:
    values = split_list(flag.value) if for_nvcc else [flag.value]
    kept, doubt = [], ""
    for value in values:
        if flag.name != "--library":
            folders = expand(unquoted(value)) if "$" in value else [unquoted(value)]
            kept += [] if any(map(nvcc.TOOLKIT_FOLDER.fullmatch, folders)) else [value]
        elif nvcc.LIBRARY.fullmatch(value):
            library, doubt = library_for(value, target)
            kept += [library] if library else []
        else:
            kept.append(value)
    if kept == [flag.value] and _is_portable(flag, written):
        return FlagChange(flag)
    return FlagChange(flag, " ".join(map(nvcc.RESPELLED[flag.name].format, kept)), doubt)


def _translated(flag: Flag, written: str, target: Target, expand: Expand) -> FlagChange:
    name, setting = flag.name, flag.setting
    if "$" in flag.value and any(key.startswith(f"{name}=") for key in (*target.build.flags, *nvcc.DOUBTS)):
        setting = f"{name}={' '.join(expand(flag.value)[:1])}"
    if setting in target.build.flags:
        return FlagChange(flag, target.build.flags[setting])
    if setting in nvcc.DOUBTS:
        return FlagChange(flag, "", f"{written} is dropped: {nvcc.DOUBTS[setting]}")
    if name in nvcc.CHOOSES_GPUS:
        note = f"the flags that choose NVIDIA's GPUs are dropped. {target.build.choice_of_gpus}"
        return FlagChange(flag, "", note=note)
    if name in nvcc.DROPPED:
        return FlagChange(flag, "")
    if name == "--compiler-options":
        return _for_host_compiler(flag, target, expand)
    if name == "--linker-options":
        return _for_linker(flag, written)
    if name == "--std":
        return FlagChange(flag, f"-std={raised_standard(unquoted(flag.value), target.build.least_standard)}")
    if name in nvcc.RESPELLED:
        values = split_list(flag.value) if name in nvcc.TAKES_LIST else [flag.value]
        if len(values) == 1 and _is_portable(flag, written):
            return FlagChange(flag)
        return FlagChange(flag, " ".join(map(nvcc.RESPELLED[name].format, values)))
    if name in nvcc.REFUSALS:
        return FlagChange(
            flag, error=f"{written} has no counterpart for {target.title}: {nvcc.REFUSALS[name]}"
        )
    if not name and nvcc.HOST_FLAG.fullmatch(written):
        return FlagChange(flag, doubt=_host_doubt([written], target) if written in _LOOSE_MATH else "")
    advice = "Remove it, or write the new compiler's flag."
    return FlagChange(flag, error=f"{written} is not a flag of nvcc that uncuda knows. {advice}")


def _is_portable(flag: Flag, written: str) -> bool:
    """Whether other compilers take this spelling too."""
    usual = nvcc.RESPELLED[flag.name]
    spellings = [usual.format(flag.value)]
    bare = usual.removesuffix("{}").strip()
    if flag.name in nvcc.TAKES_LIST:
        spellings.append(f"{bare} {flag.value}".strip())
    if flag.name in nvcc.NAMES_FOLDER:
        spellings.append(bare + flag.value)
    return written in spellings


def _for_host_compiler(flag: Flag, target: Target, expand: Expand) -> FlagChange:
    """Unwrap an `-Xcompiler`, and warn of host flags that now reach kernels too."""
    text = host_flags(flag)
    text = re.sub(
        r"(?<=-std=)\S+", lambda value: raised_standard(value[0], target.build.least_standard), text
    )
    words = [word for part in text.split() for word in (expand(part) if "$" in part else [part])]
    if "$" in text and any(",-" in word and not word.startswith("-W" + word[2:3] + ",") for word in words):
        return FlagChange(flag, text, error=f"{flag.value} separates flags with commas. Use spaces.")
    return FlagChange(flag, text, _host_doubt(words, target))


def _host_doubt(words: Sequence[str], target: Target) -> str:
    risky = [word for word in words if word in _HOST_DOUBTS and target.build.compiles_kernels]
    return f"{risky[0]} is kept, but {_HOST_DOUBTS[risky[0]]}" if risky else ""


def _for_linker(flag: Flag, written: str) -> FlagChange:
    """Translate an `-Xlinker`, which takes a list in nvcc and one argument elsewhere."""
    value = unquoted(flag.value)
    if not value or (written == f"-Xlinker {value}" and "," not in value):
        return FlagChange(flag)
    quote = flag.value[0] if flag.value[0] in "\"'" and "$" in value else ""
    return FlagChange(flag, f"-Wl,{quote}{','.join(value.split())}{quote}")
