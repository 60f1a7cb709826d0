"""The passes that rewrite a file for HIP, in order."""

from functools import partial

from translator.rewrite.c_interface.alignment import align_vectors_in_c
from translator.rewrite.hazards import shifts, traps, waiting
from translator.rewrite.hazards.shared_size import report_large_shared_memory
from translator.rewrite.passes.assembly import lower_inline_ptx
from translator.rewrite.passes.conditions import decide_conditions
from translator.rewrite.passes.device_calls import report_device_side_calls
from translator.rewrite.passes.includes import rewrite_includes
from translator.rewrite.passes.malformed import report_malformed
from translator.rewrite.passes.merged import report_merged_cases, report_merged_overloads
from translator.rewrite.passes.names import apply_rules
from translator.rewrite.passes.pasting import rewrite_pasted_names
from translator.rewrite.passes.returns import add_missing_returns
from translator.rewrite.passes.std_calls import keep_own_overloads
from translator.rewrite.passes.std_names import qualify_own_globals
from translator.rewrite.passes.uncovered import refuse_uncovered_names
from translator.rewrite.passes.unset_values import zero_unset_arguments
from translator.targets.hip import (
    addresses,
    dialect,
    half_members,
    hazards,
    last_error,
    launches,
    member_order,
    narrow_casts,
    overloads,
    runtime_header,
    scalar_operators,
)
from translator.targets.hip.dialect import vectors
from translator.targets.portable import meetings
from translator.targets.portable.print_order import report_print_order

# Of two edits to the same tokens the earlier wins, so the passes that override a rule come before the rules.
PASSES = (
    report_malformed,
    rewrite_includes,
    runtime_header.include_runtime,
    decide_conditions,
    overloads.prefer_users_overloads,
    overloads.prefer_operators_in_macros,
    scalar_operators.accept_any_scalar,
    last_error.keep_last_errors,
    half_members.read_members_as_halves,
    narrow_casts.cast_by_way_of_float,
    vectors.convert_extents,
    apply_rules,
    align_vectors_in_c,
    refuse_uncovered_names,
    rewrite_pasted_names,
    qualify_own_globals,
    partial(keep_own_overloads, keeps_standard=True),
    lower_inline_ptx,
    launches.join_launch_brackets,
    launches.name_braced_extents,
    member_order.refuse_positional_members,
    dialect.rewrite_nvcc_dialect,
    report_device_side_calls,
    report_merged_cases,
    report_merged_overloads,
    hazards.report_compute_capability,
    addresses.cast_address_members,
    hazards.report_renumbered_modes,
    hazards.report_device_linking,
    hazards.report_foreign_warp_size,
    hazards.report_wider_alignment,
    hazards.report_hip_only_arms,
    add_missing_returns,
    zero_unset_arguments,
    traps.report_traps,
    waiting.report_waiting_loops,
    meetings.warn_of_split_barriers,
    meetings.report_split_warp_calls,
    report_print_order,
    shifts.clamp_wide_shifts,
    partial(report_large_shared_memory, most_kib=64, gpus="most of AMD's GPUs"),
)
