"""What the verbs tell the user. It goes to standard error, which leaves standard output to results."""

import sys
from collections.abc import Mapping


def say(message: str) -> None:
    print(message, file=sys.stderr)


def say_some(lines: list[str], most: int = 20) -> None:
    for line in lines[:most]:
        say(line)
    if len(lines) > most:
        say(f"... and {len(lines) - most:,} more like these.")


def say_not_computed(counts: Mapping[str, int]) -> None:
    say_some([f"Not computed ({count}): {reason.rstrip('.')}." for reason, count in counts.items()])
