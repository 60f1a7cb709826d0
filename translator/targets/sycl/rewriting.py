"""The passes that rewrite a file for SYCL, in order."""

from functools import partial

from translator.rewrite.hazards import shifts, traps, waiting
from translator.rewrite.hazards.shared_size import report_large_shared_memory
from translator.rewrite.passes import spelling
from translator.rewrite.passes.conditions import decide_conditions
from translator.rewrite.passes.device_calls import report_device_side_calls
from translator.rewrite.passes.includes import rewrite_includes
from translator.rewrite.passes.malformed import report_malformed
from translator.rewrite.passes.merged import report_merged_cases
from translator.rewrite.passes.names import apply_rules
from translator.rewrite.passes.pasting import rewrite_pasted_names
from translator.rewrite.passes.returns import add_missing_returns
from translator.rewrite.passes.std_calls import keep_own_overloads
from translator.rewrite.passes.std_names import qualify_own_globals
from translator.rewrite.passes.uncovered import refuse_uncovered_names
from translator.rewrite.passes.unset_values import zero_unset_arguments
from translator.targets.portable import meetings, stand_ins
from translator.targets.portable.prelude import include_runtime
from translator.targets.portable.print_order import report_print_order
from translator.targets.portable.symbols import refuse_symbols_by_string
from translator.targets.sycl import builtins, calls, groups, math_calls, refusals
from translator.targets.sycl.argument_size import report_large_arguments
from translator.targets.sycl.assertions import outlive_assertions
from translator.targets.sycl.barriers import predicate_divergent_barriers
from translator.targets.sycl.barriers.pairing import can_pair
from translator.targets.sycl.callbacks import deduce_callbacks
from translator.targets.sycl.collisions import keep_sycl_arms_off, refuse_macro_named_detail, rename_own_sycl
from translator.targets.sycl.doubles import warn_of_double_literals
from translator.targets.sycl.file_analysis import with_analysis
from translator.targets.sycl.launches import rewrite_launches
from translator.targets.sycl.local_memory import rewrite_shared_variables
from translator.targets.sycl.lock_step import order_lock_step, warn_of_lock_step
from translator.targets.sycl.macro_kernels import enter_passed_kernels
from translator.targets.sycl.overloads import keep_users_overloads
from translator.targets.sycl.owners import pass_owners_as_bytes
from translator.targets.sycl.ptx import lower_ptx
from translator.targets.sycl.qualifiers import rewrite_qualifiers
from translator.targets.sycl.variables import rewrite_device_variables

# Of two edits to the same tokens the earlier wins, so the passes that override a rule come before the rules.
PASSES = (
    report_malformed,
    rewrite_includes,
    include_runtime,
    decide_conditions,
    rename_own_sycl,
    keep_sycl_arms_off,
    refuse_macro_named_detail,
    keep_users_overloads,
    with_analysis(
        predicate_divergent_barriers,
        order_lock_step,
        rewrite_launches,
        enter_passed_kernels,
        pass_owners_as_bytes,
        rewrite_shared_variables,
        rewrite_device_variables,
        rewrite_qualifiers,
        builtins.place_in_flat_launches,
        builtins.print_from_device,
        outlive_assertions,
        math_calls.call_standard_math,
        math_calls.call_sycl_math,
        refusals.refuse_keywords,
        refusals.refuse_static_locals,
        refusals.refuse_star_widths,
        refusals.refuse_texture_references,
        calls.refuse_recursion,
        calls.pass_functions_as_objects,
        deduce_callbacks,
        calls.refuse_virtual_functions,
        warn_of_lock_step,
        warn_of_double_literals,
    ),
    apply_rules,
    refuse_uncovered_names,
    rewrite_pasted_names,
    qualify_own_globals,
    keep_own_overloads,
    lower_ptx,
    spelling.rewrite_nvcc_extensions,
    report_device_side_calls,
    refuse_symbols_by_string,
    add_missing_returns,
    zero_unset_arguments,
    traps.report_traps,
    waiting.report_waiting_loops,
    partial(meetings.refuse_split_barriers, but_for=frozenset({"switch", "?"}), can_pair=can_pair),
    meetings.report_split_warp_calls,
    report_print_order,
    shifts.clamp_wide_shifts,
    partial(report_large_shared_memory, most_kib=64, gpus="most of Intel's and AMD's GPUs"),
    report_large_arguments,
    stand_ins.report_grid_sync,
    stand_ins.report_clocks,
    groups.warn_of_wide_tiles,
    report_merged_cases,
)
