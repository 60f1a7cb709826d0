"""The original program's run, and the judging of other runs against it."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from translator.toolchains.simulation import IN_ORDER, WITH_MORE_MEMORY, WITHOUT_KERNELS
from translator.toolchains.toolchain import Executable
from translator.verification.clock import warped_clocks
from translator.verification.comparison import Comparison, Difference, Rules, printable
from translator.verification.execution import Observation, Scratch
from translator.verification.verdict import Concluded, Outcome

_PROBE_SLACK_SECONDS = 5
_ATTEMPTS_TO_SEE_DISORDER = 4
_QUOTED_LINES = 12

_UNSTABLE = (
    "The original does not repeat itself either: fix its random seed, or use --rtol, --atol or --ignore."
)
_BY_DOWNLOADS = "the output hides the kernels' results, but the bytes copied back to the host are identical"
_RACE = "They agree when blocks run one after another, so the translation has a race between blocks."
_ORDERED = "The original's output depends on the order of its blocks, so they were run one after another."


class Reference:
    def __init__(self, executable: Executable, scratch: Scratch, rules: Rules) -> None:
        self._executable, self._scratch, self._rules = executable, scratch, rules
        self._clocks = warped_clocks(scratch.home)
        self._warped_runs: list[Observation] = []
        self._downloads: set[bytes] = set()
        self._in_order = False
        self.observed = scratch.run(executable)
        if self.observed.failure:
            raise Concluded(Outcome.NOTHING_TO_COMPARE, describe("the original", self.observed))
        self.comparison = self._against(self.observed)

    def require_same(self, translation: Executable) -> None:
        difference = self._difference(self.comparison, translation, self._in_order)
        if difference and not self._in_order:
            difference = self._retry_in_order(translation, difference)
        if difference:
            if not difference.hint and self._against(self.observed).first_difference(self._again()):
                difference = replace(difference, hint=_UNSTABLE)
            raise Concluded(Outcome.DIFFERENT, f"{translation.label}: {difference}")

    def require_evidence(self, has_kernels: bool) -> str:
        """Raise unless the output depends on the kernels, since agreeing would then prove nothing.

        Return the evidence.
        """
        comparison = self._against(self.observed)
        if has_kernels:
            idle = self._probe(WITHOUT_KERNELS)
            if idle.failure or comparison.first_difference(idle):
                return "what was compared depends on the kernels"
            problem = "nothing that the original prints, writes or returns depends on its kernels"
            if comparison.has_content() and idle.downloads != self.observed.downloads:
                if self._downloads == {self.observed.downloads}:
                    return _BY_DOWNLOADS
                problem += ", and the results that the two sides copy to the host are not identical"
        elif self.observed.status:
            problem = "the original has no kernels, and it failed"
        elif comparison.has_content():
            return "the program has no kernels, and its output was compared"
        else:
            problem = "the original prints and writes no result"
        remedy = "Make it print a result, give it its arguments after `--`, or try one kernel with --kernel."
        raise Concluded(Outcome.NOTHING_TO_COMPARE, f"{problem}; {describe('it', self.observed)}\n{remedy}")

    @property
    def notes(self) -> list[str]:
        close, tolerance = self.comparison.close_numbers, self._rules.tolerance
        bounds = f"rtol {tolerance.rtol:g} and atol {tolerance.atol:g}"
        possible = [
            (close, f"Numbers that were not equal, but within {bounds}: {close}."),
            (self.observed.status, f"The original itself exits with status {self.observed.status}."),
            (self._in_order, _ORDERED),
        ]
        return [note for applies, note in possible if applies]

    def _retry_in_order(self, translation: Executable, difference: Difference) -> Difference | None:
        """Compare again with blocks run in order, since float atomics and device printf depend on that order."""
        ordered = self._probe(IN_ORDER, self._scratch.timeout)
        comparison = self._against(ordered)
        if ordered.failure or self._difference(comparison, translation, in_order=True):
            return difference
        reruns = (self._again() for _ in range(_ATTEMPTS_TO_SEE_DISORDER))
        if self._against(self.observed).first_difference(ordered) or any(
            self._against(self.observed).first_difference(rerun) for rerun in reruns
        ):
            self.observed, self.comparison, self._in_order = ordered, comparison, True
            return None
        return replace(difference, hint=_RACE)

    def _difference(
        self, comparison: Comparison, translation: Executable, in_order: bool
    ) -> Difference | None:
        run = self._scratch.run(_with(translation, IN_ORDER if in_order else {}))
        if run.status == translation.unable_status:
            raise Concluded(Outcome.NOT_RUN, run.stderr.decode("utf-8", "replace").strip())
        if run.failure:
            raise Concluded(Outcome.DIFFERENT, f"{translation.label}: {describe('the translation', run)}")
        self._downloads.add(run.downloads)
        return comparison.first_difference(run)

    def _against(self, original: Observation) -> Comparison:
        return Comparison(original, self._rules, self._under_warped_clocks)

    def _again(self) -> Observation:
        return self._probe({}, self._scratch.timeout)

    def _probe(self, environment: Mapping[str, str], timeout: float | None = None) -> Observation:
        """Run the original in a changed environment.

        It may then loop for ever, so it gets little more time than it took.
        """
        limit = timeout or min(self._scratch.timeout, 3 * self.observed.seconds + _PROBE_SLACK_SECONDS)
        order = IN_ORDER if self._in_order else {}
        return replace(self._scratch, timeout=limit).run(_with(self._executable, {**order, **environment}))

    def _under_warped_clocks(self) -> Iterator[Observation]:
        yield from self._warped_runs
        for environment in self._clocks:
            self._warped_runs.append(self._probe({**environment, **WITH_MORE_MEMORY}))
            yield self._warped_runs[-1]


def describe(subject: str, run: Observation) -> str:
    """Say how a run ended, with its last output."""
    lines = (run.stderr or run.stdout).decode("utf-8", "replace").splitlines()[-_QUOTED_LINES:]
    ending = run.failure or f"exited with status {run.status}"
    return "\n".join(
        [f"{subject} {ending}{':' * bool(lines)}", *(f"  {printable(line[:300])}" for line in lines)]
    )


def _with(executable: Executable, environment: Mapping[str, str]) -> Executable:
    return replace(executable, environment={**executable.environment, **environment})
