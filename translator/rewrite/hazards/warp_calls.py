"""Where a file's code waits for a whole warp: outright, or in a function, macro, tile or object that it uses."""

from collections.abc import Iterator

from translator.rewrite.hazards.barriers import Barriers, synced_group
from translator.rewrite.hazards.bodies import Bodies
from translator.rewrite.hazards.warps import TAKES_A_MASK, whole_warp_calls

TILES = frozenset({"thread_block_tile", "tiled_partition"})
_CALLS_OF_A_TILE = frozenset(
    "shfl shfl_up shfl_down shfl_xor any all ballot match_any match_all reduce inclusive_scan exclusive_scan".split()
)


class WarpCalls(Barriers):
    """Finds warp calls in all the places where `Barriers` finds barriers."""

    def __init__(self, bodies: Bodies) -> None:
        self.named = whole_warp_calls(bodies.context, bodies.graph)
        """The calls that a name shows, each with the intrinsics that it reaches."""
        super().__init__(bodies, TAKES_A_MASK.__contains__)

    def may_meet(self, one: int, other: int) -> bool:
        """Return whether two places may make the same warp call."""
        return not self.named.get(one, TAKES_A_MASK).isdisjoint(self.named.get(other, TAKES_A_MASK))

    def _by_name(self) -> Iterator[int]:
        context = self._context
        yield from self.named
        for index in context.tokens.find_any(_CALLS_OF_A_TILE) if TILES & context.tokens.words else ():
            words = context.view.expand(synced_group(context, index))
            if not words.isdisjoint(TILES) and "32" in words:
                yield index
