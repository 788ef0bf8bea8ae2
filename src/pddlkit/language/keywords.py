"""The words that PDDL reserves, and the dialects that those outside classical PDDL belong to."""

DOMAIN_SECTIONS = (":requirements", ":types", ":constants", ":predicates", ":functions")
STRUCTURES = (":derived", ":action")
PROBLEM_SECTIONS = (":domain", ":requirements", ":objects", ":init", ":goal", ":metric", ":length")
ACTION_PARTS = (":parameters", ":precondition", ":effect")

CONNECTIVES = frozenset({"and", "or", "not", "imply", "exists", "forall", "when"})

NUMERIC = "numeric planning"
TEMPORAL = "temporal planning"
PROBABILISTIC = "probabilistic planning"
NONDETERMINISTIC = "nondeterministic planning"
CONSTRAINTS = "PDDL 3 constraints and preferences"
_HIERARCHICAL = "hierarchical planning"
_OBSOLETE = "the parts of PDDL 1.2 that later versions dropped"

UNSUPPORTED_SECTIONS = {
    **dict.fromkeys((":durative-action", ":process", ":event"), TEMPORAL),
    **dict.fromkeys((":task", ":method", ":htn"), _HIERARCHICAL),
    **dict.fromkeys((":axiom", ":timeless", ":extends", ":safety", ":situation"), _OBSOLETE),
    **dict.fromkeys((":goal-reward", ":horizon"), PROBABILISTIC),
    ":constraints": CONSTRAINTS,
}

UNSUPPORTED_ACTION_PARTS = {
    **dict.fromkeys((":duration", ":condition"), TEMPORAL),
    **dict.fromkeys((":vars", ":expansion"), _OBSOLETE),
    ":observe": "planning with partial observation",
    ":agent": "multi-agent PDDL",
}

# A declared predicate of the same name takes precedence over these.
UNSUPPORTED_OPERATORS = {
    **dict.fromkeys(("<", "<=", ">", ">=", "+", "-", "*", "/"), NUMERIC),
    **dict.fromkeys(("increase", "decrease", "assign", "scale-up", "scale-down"), NUMERIC),
    **dict.fromkeys(("oneof", "unknown"), NONDETERMINISTIC),
    **dict.fromkeys(("preference", "always", "sometime", "at-most-once", "within"), CONSTRAINTS),
    **dict.fromkeys(("sometime-after", "sometime-before", "always-within"), CONSTRAINTS),
    "probabilistic": PROBABILISTIC,
}

SECTIONS = frozenset({*DOMAIN_SECTIONS, *STRUCTURES, *PROBLEM_SECTIONS, *UNSUPPORTED_SECTIONS})
