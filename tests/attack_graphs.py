"""Generated attack graphs, and answers by brute force."""

import random
from itertools import combinations, product
from math import prod


def write_graph(folder, rules, metrics=None):
    """Rules are (conclusion, premises). What no rule concludes is a leaf."""
    derived = {conclusion for conclusion, _ in rules}
    numbers, vertices, arcs = {}, [], []

    def number(fact):
        if fact not in numbers:
            numbers[fact] = len(vertices) + 1
            kind = '"OR",0' if fact in derived else '"LEAF",1'
            vertices.append(f'{numbers[fact]},"{fact}",{kind}\n')
        return numbers[fact]

    for index, (conclusion, premises) in enumerate(rules):
        head, rule = number(conclusion), len(vertices) + 1
        vertices.append(f'{rule},"RULE {index} (step)","AND",{metrics[index] if metrics else 0}\n')
        arcs += [f"{head},{rule},-1\n", *(f"{rule},{number(each)},-1\n" for each in premises)]
    folder.mkdir(exist_ok=True)
    (folder / "VERTICES.CSV").write_text("".join(vertices), encoding="utf-8")
    (folder / "ARCS.CSV").write_text("".join(arcs), encoding="utf-8")
    return folder


def random_rules(seed, facts=6, count=11, flaws=6):
    pick = random.Random(seed)
    names = [f"has(p{n})" for n in range(facts)]
    leaves = [f"vulExists(h,v{n})" for n in range(flaws)] + ["hacl(a,b)"]
    return [
        (
            names[n] if n < facts else pick.choice(names),
            pick.sample(names, pick.choice((0, 0, 1, 1, 1, 2)))
            + pick.sample(leaves, pick.randint(1, 2)),
        )
        for n in range(count)
    ]


def mesh(hosts, links, seed=0):
    """A network in which each host can be reached from `links` others, and three from outside."""
    pick, rules = random.Random(seed), []
    for host in range(hosts):
        access = f"netAccess(h{host},tcp,80)"
        for flaw in range(pick.randint(1, 2)):
            rules.append((f"execCode(h{host},root)", [access, f"vulExists(h{host},v{flaw},httpd)"]))
        for other in pick.sample(range(hosts), links):
            rules.append((access, [f"execCode(h{other},root)", f"hacl(h{other},h{host},tcp,80)"]))
        if host >= hosts - 3:
            rules.append((access, [f"hacl(internet,h{host},tcp,80)"]))
    return rules


def closure(rules, derived, removed=()):
    held = {fact for _, premises in rules for fact in premises} - derived - set(removed)
    while new := {head for head, premises in rules if held.issuperset(premises)} - held:
        held |= new
    return held & derived


def subsets(items):
    return (each for size in range(len(items) + 1) for each in combinations(items, size))


def chance_of_any(rules, chances, goals, removed=()):
    derived = {head for head, _ in rules}
    return sum(
        prod(p if ok else 1 - p for p, ok in zip(chances, outcome, strict=True))
        for outcome in product((True, False), repeat=len(rules))
        if closure([r for r, ok in zip(rules, outcome, strict=True) if ok], derived, removed)
        & set(goals)
    )
