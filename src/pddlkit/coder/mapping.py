"""From a plan in the generated model's terms to the target schemas and object names.

Each action and each name is decided once, by rule if possible and else by one model call for all
that remain. Applying the decisions is code, so a plan's length costs nothing.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from pddlkit.errors import InputError
from pddlkit.gym.solver import Request
from pddlkit.language.diagnostics import PddlError
from pddlkit.language.model import Signature, Task, TypedName
from pddlkit.language.writer import signature_text
from pddlkit.llm.session import BudgetSpent, Session, json_objects, prompt
from pddlkit.planning.plan_text import parse_plan
from pddlkit.planning.probe import abridged
from pddlkit.semantics.state import Step


class Projection(NamedTuple):
    schema: str
    places: tuple[int, ...]
    """For each parameter of the schema, the action's argument that fills it."""


class MappedPlan(NamedTuple):
    steps: list[Step]
    misfits: list[str]
    """What will keep the plan from running in the target, in words for the model."""


class Mapper:
    def __init__(self, request: Request, session: Session) -> None:
        self._request = request
        self._session = session
        self._schemas = {schema.name: schema for schema in map(_schema, request.schemas)}
        self._objects = {name.lower() for name in request.objects}
        self._projections: dict[Signature, Projection | None] = {}
        self._names: dict[str, str] = {}
        self._names_are_distinct = True

    def map(self, steps: Sequence[Step], task: Task | None) -> MappedPlan:
        """Without a task, the steps come straight from a model and are meant to fit already."""
        declared = (
            {a.name: Signature(a.name, a.parameters) for a in task.domain.actions} if task else {}
        )
        signatures = [declared.get(step.name) or self._assumed(step) for step in steps]
        examples = dict(zip(signatures[::-1], steps[::-1], strict=True))
        self._names_are_distinct = task is not None
        self._decide(examples, list(zip(signatures, steps, strict=True)))
        mapped = [self._projected(*pair) for pair in zip(signatures, steps, strict=True)]
        renamed = [
            Step(name, tuple(self._names.get(a, a) for a in arguments))
            for name, arguments in mapped
        ]
        unfit = (each for each in examples if self._schemas and not self._projections.get(each))
        misfits = list(map(self._misfit, unfit))
        used = {name for step in mapped for name in step.arguments}
        if self._objects and (undecided := sorted(used - self._names.keys())):
            misfits.append(
                f"These names could not be mapped: {', '.join(abridged(undecided, 10, 0))}."
            )
        return MappedPlan(renamed, misfits)

    def fits(self, step: Step) -> bool:
        return self._schema_named(step.name) is not None

    def remarks(self, task: Task) -> Iterator[str]:
        """Where the files differ from the target in ways that no rule settles."""
        served = set()
        for action in task.domain.actions if self._schemas else ():
            signature = Signature(action.name, action.parameters)
            projection = self._by_rule(signature) or self._projections.get(signature)
            served.add(projection.schema if projection else self._schema_named(action.name))
            if not projection:
                yield self._misfit(signature)
        if unserved := [
            str(schema) for name, schema in self._schemas.items() if name not in served
        ]:
            yield f"No action stands for {', '.join(unserved)}."
        names = [each.name for each in (*task.domain.constants, *task.problem.objects)]
        if self._objects and (strange := [name for name in names if not self._known_name(name)]):
            listed = ", ".join(abridged(strange, 10, 0))
            yield f"Not in the target's list (fine, unless it renames them): {listed}."

    def _decide(
        self, examples: Mapping[Signature, Step], plan: Sequence[tuple[Signature, Step]]
    ) -> None:
        open_actions = {}
        for signature, example in examples.items():
            if self._schemas and signature not in self._projections:
                if projection := self._by_rule(signature):
                    self._projections[signature] = projection
                else:
                    open_actions[signature] = example
        used = {
            name for pair in plan for name in self._projected(*pair).arguments
        } - self._names.keys()
        self._names |= {name: known for name in used if (known := self._known_name(name))}
        open_names = sorted(used - self._names.keys()) if self._objects else []
        if open_actions or open_names:
            with suppress(BudgetSpent):  # what is undecided stays as it is
                self._ask(open_actions, open_names)

    def _ask(self, actions: Mapping[Signature, Step], names: Sequence[str]) -> None:
        question = prompt(
            __package__,
            "mapping",
            description=f"{self._request.domain_text}\n\n{self._request.problem_text[:4000]}",
            schemas="\n".join(self._request.schemas) or "(none)",
            objects=" ".join(self._request.objects) or "(none)",
            actions="\n".join(f"{signature_text(s)}, as in {step}" for s, step in actions.items())
            or "(none)",
            names=" ".join(names) or "(none)",
        )
        replies = json_objects(self._session.ask(question).message.text.lower())
        answer = next((each for each in replies if each.keys() & {"actions", "names"}), None)
        if answer is None:
            return  # nothing is decided, so the next mapping asks again
        chosen, renamed = (
            v if isinstance(v := answer.get(key), dict) else {} for key in ("actions", "names")
        )
        for signature in actions:
            self._projections[signature] = self._validated(chosen.get(signature.name), signature)
        for name in names:
            target = str(renamed.get(name))
            taken = self._names_are_distinct and target in self._names.values()
            is_free = target in self._objects and not taken
            if is_free or renamed.get(name) in (None, name):  # two objects never become one
                self._names[name] = target if is_free else name

    def _validated(self, choice: Any, action: Signature) -> Projection | None:
        """The projection that a text such as "(sail ?b)" states, if it is one."""
        parameters = [parameter.name for parameter in action.parameters]
        with suppress(PddlError, ValueError, KeyError):
            [step] = parse_plan(str(choice))
            if len(step.arguments) == len(self._schemas[step.name].arguments):
                return Projection(step.name, tuple(map(parameters.index, step.arguments)))
        return None

    def _by_rule(self, action: Signature) -> Projection | None:
        name = self._schema_named(action.name)
        if name is None:
            return None
        wanted, parameters = self._schemas[name].arguments, action.parameters
        if len(wanted) == len(parameters) == 1 and _key(wanted[0]).startswith(
            _key(parameters[0].name)
        ):
            return Projection(name, (0,))  # ?p for ?parcel, but not ?from for ?to
        places = []
        for key in map(_key, wanted):
            named = [n for n, each in enumerate(parameters) if _key(each.name) == key]
            typed = [n for n, each in enumerate(parameters) if key in map(_key, each.types)]
            places.append(named or typed)
        fits = all(len(each) == 1 for each in places) and len({each[0] for each in places}) == len(
            places
        )
        return Projection(name, tuple(each[0] for each in places)) if fits else None

    def _schema_named(self, action: str) -> str | None:
        """The schema of this name, or whose name it extends after two dashes: `move--loaded`."""
        matches = [name for name in self._schemas if _key(name) == _key(action.split("--")[0])]
        return action if action in self._schemas else next(iter(matches), None)

    def _known_name(self, name: str) -> str | None:
        if name in self._objects:
            return name
        alike = [each for each in self._objects if _words(each) == _words(name)]
        return alike[0] if len(alike) == 1 else None

    def _assumed(self, step: Step) -> Signature:
        name = self._schema_named(step.name)
        wanted = self._schemas[name].arguments if name else ()
        numbered = tuple(f"?argument{n}" for n in range(1, len(step.arguments) + 1))
        return Signature(
            step.name, tuple(map(TypedName, wanted if len(wanted) == len(numbered) else numbered))
        )

    def _projected(self, signature: Signature, step: Step) -> Step:
        projection = self._projections.get(signature)
        if projection is None:
            return step
        return Step(projection.schema, tuple(step.arguments[place] for place in projection.places))

    def _misfit(self, action: Signature) -> str:
        name = self._schema_named(action.name)
        if name is None:
            return f"Action {action.name} has no target form, so its steps would be refused."
        return (
            f"{signature_text(action)} does not fit {self._schemas[name]}: "
            "give it a parameter of the same name for each of the schema's."
        )


def _schema(text: str) -> Step:
    try:
        [schema] = parse_plan(re.sub(r"\s-\s+[^\s()]+", "", text))  # types are of no use here
    except (PddlError, ValueError):
        raise InputError(
            f"'{text}' is not a schema; write one such as (move ?to) on each line"
        ) from None
    return schema


def _key(name: str) -> str:
    return "".join(_words(name))


def _words(name: str) -> list[str]:
    """Letters and digits in runs, so that loc_1_12 equals loc-1-12 but not loc-11-2."""
    return re.findall(r"[^\W\d_]+|\d+", name.lower())
