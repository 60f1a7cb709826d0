"""Find what became of a file whose source was renamed, as git does: by how much of its text another has."""

import posixpath
from collections import Counter
from collections.abc import Collection, Mapping

_LEAST_LIKENESS = 0.5


def find_renames(
    old: Mapping[str, bytes], new: Mapping[str, bytes], wanted: Collection[str]
) -> dict[str, str]:
    """Map new names to those of `wanted` that they had. Two files pair up if each is the most like the other."""
    from difflib import SequenceMatcher

    olds, news = ({name: _weights(text) for name, text in texts.items()} for texts in (old, new))

    def rank(was: str, now: str) -> tuple[float, bool, float]:
        one, other = olds[was], news[now]
        likeness = (one & other).total() / max(one.total(), other.total(), 1)
        is_namesake = posixpath.basename(was) == posixpath.basename(now)
        return likeness, is_namesake, SequenceMatcher(None, was, now).ratio() if likeness else 0

    renames = {}
    for was in sorted(wanted):
        while news and was in olds:
            now = max(news, key=lambda name: rank(was, name))
            if rank(was, now)[0] < _LEAST_LIKENESS:
                break
            rival = max(olds, key=lambda name: rank(name, now))
            renames[now] = rival
            del olds[rival], news[now]
    return {now: was for now, was in renames.items() if was in wanted}


def _weights(text: bytes) -> Counter[bytes]:
    """Count the bytes of each distinct line, without its indentation."""
    lines = Counter(map(bytes.strip, text.splitlines()))
    return Counter({line: count * len(line) for line, count in lines.items()})
