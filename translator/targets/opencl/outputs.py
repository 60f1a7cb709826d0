"""The .cl file around its code, and the description of its kernels."""

import json
import posixpath
from collections.abc import Mapping
from dataclasses import asdict
from itertools import count

from translator.rewrite.job import Job
from translator.targets.opencl import defined_calls, fences, sub_groups
from translator.targets.opencl.printing.declarations import GENERIC
from translator.targets.opencl.printing.file import ClFile
from translator.typed.front.cursor import Cursor
from translator.typed.front.symbols import source_name
from translator.typed.ir import nodes as n

DESCRIPTION_VERSION = 1
_OFFSETS = """\
// Without shared virtual memory the host passes each pointer as a buffer and an offset in bytes.
#ifdef UNCUDA_BUFFERS
#define UNCUDA_OFFSET(pointer) , ulong pointer##_uncuda_offset
#define UNCUDA_MOVE(pointer, type) pointer = (type)((__global char *)pointer + pointer##_uncuda_offset)
#else
#define UNCUDA_OFFSET(pointer)
#define UNCUDA_MOVE(pointer, type)
#endif
"""


def program_path(job: Job, source: str) -> str:
    """Return the .cl file's path: beside the host file, and clashing with no other output or user's .cl file."""
    host = job.output_paths[source]
    stem, suffix = posixpath.splitext(host)
    path = f"{stem if suffix == job.target.suffix else host}.cl"
    while path in job.other_paths:
        path = f"{path.removesuffix('.cl')}.cu.cl"
    return path


def delimiter_for(code: str) -> str:
    words = (f"cl{number or ''}" for number in count())
    return next(word for word in words if f'){word}"' not in code)


def program_text(source: str, printed: ClFile, delimiter: str | None) -> str:
    """Return the whole .cl file. With a delimiter it is also a C++ string literal, which the host file includes."""
    needs = sorted(printed.features) + ["shared virtual memory"] * any(
        k.follows_pointers for k in printed.kernels
    )
    name = json.dumps(posixpath.basename(source))[1:-1]
    head = f"// The kernels of {name}, in OpenCL C {'2.0 or 3.0' if GENERIC in needs else '1.2'}.\n"
    head += f"// Optional features that they need: {', '.join(needs) or 'none'}.\n"
    pragmas = "".join(
        f"#pragma OPENCL EXTENSION {name} : enable\n" for name in needs if name.startswith("cl_")
    )
    definitions = (kind.definitions_for(printed.code) for kind in (fences, sub_groups, defined_calls))
    macros = "\n".join(filter(None, definitions))
    if delimiter is None:
        return "\n".join(filter(None, [head, pragmas, macros, printed.code]))
    opening = f'#ifndef __OPENCL_VERSION__  // The host program includes this file as a string.\nR"{delimiter}(\n#endif\n'
    closing = f'#ifndef __OPENCL_VERSION__\n){delimiter}"\n#endif\n'
    offsets = _OFFSETS * ("UNCUDA_OFFSET" in printed.code)
    return "\n".join(filter(None, [head + opening, pragmas, offsets, macros, printed.code, closing]))


def description(file: str, printed: ClFile, cursors: Mapping[n.Function, Cursor]) -> str:
    kernels = [
        {
            "name": kernel.name,
            "source_name": source_name(cursors[kernel.function]),
            "needs_svm": kernel.follows_pointers,
            "arguments": [asdict(argument) for argument in kernel.arguments],
        }
        for kernel in printed.kernels
    ]
    language = "CL3.0" if GENERIC in printed.features else "CL1.2"
    whole = {
        "version": DESCRIPTION_VERSION,
        "file": file,
        "language": language,
        "features": sorted(printed.features),
    }
    return json.dumps(whole | {"kernels": kernels}, indent=2) + "\n"
