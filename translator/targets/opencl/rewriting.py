"""The passes that rewrite a file for OpenCL, in order."""

from functools import partial

from translator.rewrite.hazards import traps, waiting
from translator.rewrite.hazards.shared_size import report_large_shared_memory
from translator.rewrite.passes import spelling
from translator.rewrite.passes.conditions import decide_conditions
from translator.rewrite.passes.includes import rewrite_includes
from translator.rewrite.passes.malformed import report_malformed
from translator.rewrite.passes.merged import report_merged_cases
from translator.rewrite.passes.names import apply_rules
from translator.rewrite.passes.pasting import rewrite_pasted_names
from translator.rewrite.passes.returns import add_missing_returns
from translator.rewrite.passes.std_calls import keep_own_overloads
from translator.rewrite.passes.std_names import qualify_own_globals
from translator.rewrite.passes.uncovered import advise_on_bundled_names, refuse_uncovered_names
from translator.targets.opencl.host import instances, launches, lines, qualifiers, removal, stubs, table
from translator.targets.portable import meetings, stand_ins
from translator.targets.portable.prelude import include_runtime
from translator.targets.portable.print_order import report_print_order
from translator.targets.portable.symbols import refuse_symbols_by_string

# Of two edits to the same tokens the earlier wins, so the passes that override a rule come before the rules.
PASSES = (
    report_malformed,
    rewrite_includes,
    include_runtime,
    removal.remove_device_code,
    stubs.write_stubs,
    decide_conditions,
    launches.rewrite_launches,
    instances.declare_instances,
    qualifiers.rewrite_qualifiers,
    qualifiers.respell_alignments,
    qualifiers.refuse_aliases_of_their_own_name,
    refuse_symbols_by_string,
    apply_rules,
    refuse_uncovered_names,
    advise_on_bundled_names,
    rewrite_pasted_names,
    qualify_own_globals,
    keep_own_overloads,
    spelling.rewrite_nvcc_extensions,
    report_merged_cases,
    add_missing_returns,
    traps.report_traps,
    stand_ins.report_grid_sync,
    stand_ins.report_clocks,
    waiting.report_waiting_loops,
    partial(meetings.refuse_split_barriers, but_for=frozenset({"else", "switch"})),
    meetings.report_split_warp_calls,
    report_print_order,
    lines.report_line_numbers,
    partial(report_large_shared_memory, most_kib=48, gpus="NVIDIA's GPUs, under OpenCL,"),
    table.append_table,
)
