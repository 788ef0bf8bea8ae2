"""PRISM's explicit files: NAME.tra, NAME.lab, and NAME.trew with the costs."""

import re
from contextlib import ExitStack
from pathlib import Path

from pddlkit.export.common import Options, choices, labels, marks, number_text
from pddlkit.files import atomic_text
from pddlkit.language.source import FilePath
from pddlkit.space.system import TransitionSystem

_LABELS = ("init", "deadlock", "goal", "dead_end", "cut")


def write(space: TransitionSystem, path: FilePath, options: Options) -> None:
    names = _identifiers(labels(space))
    count = outcomes = rewards = 0
    for _, found in choices(space, options):  # each file opens with its counts
        count += len(found)
        outcomes += sum(len(choice.outcomes) for choice in found)
        rewards += sum(len(choice.outcomes) for choice in found if choice.cost)
    with ExitStack() as stack:
        suffixes = (".tra", ".lab", ".trew")
        tra, lab, trew = (
            stack.enter_context(atomic_text(Path(path).with_suffix(each))) for each in suffixes
        )
        tra.write(f"{space.num_states} {count} {outcomes}\n")
        trew.write(f"{space.num_states} {count} {rewards}\n")
        lab.write(" ".join(f'{number}="{name}"' for number, name in enumerate(_LABELS)) + "\n")
        for state, found in choices(space, options):
            if own := marks(space, state):
                lab.write(f"{state}: {' '.join(str(_LABELS.index(each)) for each in own)}\n")
            for number, (action, cost, targets) in enumerate(found):
                name = "" if action is None else f" {names[action]}"
                for target, chance in targets:
                    tra.write(f"{state} {number} {target} {number_text(chance)}{name}\n")
                    if cost:
                        trew.write(f"{state} {number} {target} {number_text(cost)}\n")


def _identifiers(texts: list[str]) -> list[str]:
    """The number at the end keeps them apart, and apart from PRISM's keywords."""
    words = ("_".join(re.findall("[a-z0-9]+", text)) for text in texts)
    return [
        f"{'' if word[:1].isalpha() else 'a'}{word}_{number}" for number, word in enumerate(words)
    ]
