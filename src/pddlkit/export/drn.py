"""Storm's direct encoding of an MDP, with costs as the reward model `cost`."""

from urllib.parse import quote

from pddlkit.export.common import Options, choices, labels, marks, number_text
from pddlkit.files import atomic_text
from pddlkit.language.source import FilePath
from pddlkit.space.system import TransitionSystem


def write(space: TransitionSystem, path: FilePath, options: Options) -> None:
    names = [quote(label, safe="(),") for label in labels(space)]
    offsets = space.arrays()["offsets"]
    count = space.num_transitions + int((offsets[1:] == offsets[:-1]).sum())
    with atomic_text(path) as file:
        file.write("@type: MDP\n@parameters\n\n@reward_models\ncost\n")
        file.write(f"@nr_states\n{space.num_states}\n@nr_choices\n{count}\n@model\n")
        for state, found in choices(space, options):
            lines = [" ".join([f"state {state} [0]", *marks(space, state)])]
            for action, cost, outcomes in found:
                lines.append(
                    f"\taction {'_stay' if action is None else names[action]} [{number_text(cost)}]"
                )
                lines += [f"\t\t{target} : {number_text(chance)}" for target, chance in outcomes]
            file.write("\n".join(lines) + "\n")
