"""Tokens to a tree, with a missing or extra parenthesis located at the construct it belongs to.

In a well-formed file every section keyword and every part of an action stands at depth two.
One at another depth confines the mistake to the construct before it. There the grammar, and
failing that the layout, points to a parenthesis. The tokens are mended and read again, so that
later mistakes are found too.
"""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

from pddlkit.language.diagnostics import Report
from pddlkit.language.keywords import ACTION_PARTS, CONNECTIVES, SECTIONS, UNSUPPORTED_OPERATORS
from pddlkit.language.tokens import Token, tokenize
from pddlkit.language.tree import Group, Node, quoted

MAX_NESTING = 128
_MAX_REPAIRS = 20
_MAX_TOKENS_REREAD = 2_000_000

_MOST_OPERANDS = {"not": 1, ":goal": 1, ":derived": 2, "=": 2, "increase": 2} | dict.fromkeys(
    ("imply", "when", "forall", "exists"), 2
)
_ONLY_GROUPS = CONNECTIVES | {"define", ":predicates", ":derived", ":init", ":goal"}


class _Fault(NamedTuple):
    """The token at which the depth is wrong, and the groups open there, the whole file first."""

    position: int
    stack: list[Group]
    unclosed: bool


def read_tree(report: Report) -> list[Node] | None:
    """The top-level nodes of the report's source, or None if the report says why there are none."""
    tokens = tokenize(report)
    if not tokens:
        if not report.error_count:
            report.file_error("empty-file", "the file holds no PDDL: it is empty or all comments")
        return None
    if not any(token.text == "define" for token in tokens):
        _report_no_definition(tokens, report)
        return None
    for _ in range(max(2, min(_MAX_REPAIRS, _MAX_TOKENS_REREAD // len(tokens)))):
        result = _nest(tokens)
        if not isinstance(result, _Fault):
            return result
        if len(result.stack) > MAX_NESTING + 1:
            message = f"parentheses are nested deeper than the limit of {MAX_NESTING}"
            report.error("too-deep", tokens[result.position], message)
            return None
        if result.unclosed and result.position == len(tokens) and len(result.stack) > 3:
            message = f"the file ends inside {quoted(result.stack[-1])}"
            hint = f"{len(result.stack) - 1} parentheses are still open; is the file cut short?"
            report.error("unclosed-parenthesis", result.stack[-1], message, hint)
            return None
        (_close_group if result.unclosed else _reopen_or_drop_closer)(tokens, result, report)
    return None


def read_expressions(report: Report) -> list[Node]:
    """The nodes of a short text that is no file, such as a condition."""
    tokens = tokenize(report)
    result = _nest(tokens) if tokens else []
    if isinstance(result, _Fault):
        at = tokens[min(result.position, len(tokens) - 1)]
        report.error(
            "syntax", at, f"the parentheses are unbalanced, or nested beyond {MAX_NESTING}"
        )
        return []
    if not result:
        report.file_error("syntax", "expected a condition such as (at a b)")
    return result


def _report_no_definition(tokens: list[Token], report: Report) -> None:
    """Whatever else is wrong with such a file is beside the point."""
    report.clear()
    first = next((token for token in tokens if token.text != "("), tokens[0])
    message = "this is not a PDDL file: it has no '(define ...)'"
    hint = "a file starts with '(define (domain NAME)' or '(define (problem NAME)'"
    report.error("no-definition", first, message, hint)


def _nest(tokens: list[Token]) -> list[Node] | _Fault:
    stack = [Group(tokens[0])]
    items = stack[0].items
    for position, token in enumerate(tokens):
        text = token.text
        if text == "(":
            group = Group(token)
            items.append(group)
            stack.append(group)
            items = group.items
            if len(stack) > MAX_NESTING + 1:
                return _Fault(position, stack, unclosed=True)
        elif text == ")":
            if len(stack) == 1:
                return _Fault(position, stack, unclosed=False)
            stack.pop().closer = token
            items = stack[-1].items
        else:
            if text[0] == ":" and len(stack) != 3 and (fault := _misplaced(text, position, stack)):
                return fault
            items.append(token)
    return stack[0].items if len(stack) == 1 else _Fault(len(tokens), stack, unclosed=True)


def _misplaced(keyword: str, position: int, stack: list[Group]) -> _Fault | None:
    """The fault, if a keyword that stands at another depth than two reveals one."""
    too_deep = len(stack) > 3
    if keyword in SECTIONS and len(stack) > 1 and not stack[-1].items:
        stack.pop()
        stack[-1].items.pop()
        return _Fault(position - 1, stack, too_deep)
    if keyword in ACTION_PARTS and stack[-1].items:
        return _Fault(position, stack, too_deep)
    return None


def _close_group(tokens: list[Token], fault: _Fault, report: Report) -> None:
    # The group that lacks its ")" took its parent's, so it is the last item of a last item.
    spine = [fault.stack[-1]]
    while spine[-1].items and isinstance(last := spine[-1].items[-1], Group):
        spine.append(last)
    doubled = next((g for g in spine if not g.items or isinstance(g.items[0], Group)), None)
    if doubled and (doubled.items or (doubled is spine[0] and tokens[fault.position :])):
        report.error("extra-parenthesis", doubled.opener, "this '(' is one too many", "remove it")
        tokens.remove(doubled.opener)
        return
    clues: tuple[Callable[[Group], Node | None], ...] = (
        _surplus_operand,
        lambda group: _outdented(group, report),
        lambda group: None if group is spine[0] else _left_of_opener(group, report),
    )
    found = ((group, node) for clue in clues for group in spine[::-1] if (node := clue(group)))
    group, follower = next(found, (spine[0], None))
    position = fault.position
    if follower:
        position = tokens.index(follower.opener if isinstance(follower, Group) else follower)
    last_token = tokens[position - 1]
    hint = f"add ')' at line {last_token.line}, column {last_token.column + last_token.length}"
    report.error("unclosed-parenthesis", group, f"{quoted(group)} is never closed", hint)
    tokens.insert(position, Token(")", last_token.line, last_token.column))


def _surplus_operand(group: Group) -> Node | None:
    """The first item that the grammar does not let this group have."""
    head, operands = group.head, group.items[1:]
    if head in _MOST_OPERANDS:
        return next(iter(operands[_MOST_OPERANDS[head] :]), None)
    if head == "either":
        return next((n for n in operands if isinstance(n, Group) or n.text[0] in "?-"), None)
    if head in ("and", "or", "define", "") or head in SECTIONS or head in UNSUPPORTED_OPERATORS:
        return None
    return next((n for n in operands if isinstance(n, Group) and n.head != "either"), None)


def _outdented(group: Group, report: Report) -> Node | None:
    """The first item, or the closer, that the layout puts outside this group."""
    margin = _indentation(group, report)
    first = next((item for item in group.items if _starts_line(item, report)), None)
    # Some people do not indent operands; then there is nothing to learn from it.
    indented = first and (_indentation(first, report) > margin or group.items[:2][-1] is not first)
    if margin and indented and _starts_line(group, report):
        for item in group.items:
            outside = _starts_line(item, report) and _indentation(item, report) <= margin
            if outside and not group.head.startswith(":"):
                return item
    closer = group.closer
    if closer and _starts_line(closer, report) and _indentation(closer, report) < margin:
        return closer
    return None


def _left_of_opener(group: Group, report: Report) -> Node | None:
    """For a group that opens in mid-line with its first operand, the first item not under that."""
    if len(group.items) < 2 or group.items[1].line != group.line:
        return None
    column = len(report.source.lines[group.line - 1][: group.column - 1].expandtabs())
    starters = (item for item in group.items if _starts_line(item, report))
    return next((item for item in starters if _indentation(item, report) <= column), None)


def _bare_word(group: Group) -> Token | None:
    """The first word that stands where only a group can."""
    head = group.head
    for before, item in pairwise(group.items):
        if isinstance(item, Group):
            if word := _bare_word(item):
                return word
        elif head in _ONLY_GROUPS or (isinstance(before, Token) and before.text in ACTION_PARTS):
            return None if item.text in ACTION_PARTS else item
    return None


def _reopen_or_drop_closer(tokens: list[Token], fault: _Fault, report: Report) -> None:
    """A ")" too many, or a "(" too few."""
    top = fault.stack[0].items
    words = (
        _bare_word(n) if isinstance(n, Group) else n if n.text == "define" else None for n in top
    )
    if word := next(filter(None, words), None):
        report.error("missing-parenthesis", word, f"a '(' is missing before {quoted(word)}")
        tokens.insert(tokens.index(word), Token("(", word.line, word.column))
        return
    definition = next((n for n in fault.stack[0].items[::-1] if isinstance(n, Group)), None)
    stray = _first_stray(definition) if definition else None
    end = tokens.index(stray.opener) if stray else fault.position + 1
    position = next((p for p in range(end - 1, -1, -1) if tokens[p].text == ")"), fault.position)
    # A ")" that is lined up under an opener is meant for it; the one that took its place is not.
    sections = definition.items[-1:] if definition else []
    for group in (definition, *sections):
        closer = tokens[position]
        if (
            isinstance(group, Group)
            and group.closer is tokens[position - 1]
            and _starts_line(closer, report)
            and _indentation(closer, report) == _indentation(group, report)
        ):
            position -= 1
    token = tokens.pop(position)
    if token.text == ")":
        report.error("extra-parenthesis", token, "this ')' is one too many", "remove it")
    else:
        report.error("syntax", token, "this stands outside the construct it belongs to")


def _first_stray(definition: Group) -> Group | None:
    """The first group that a premature ")" has pushed out of its construct."""
    for section in definition.items[2:]:
        if not isinstance(section, Group):
            continue
        if not section.head.startswith(":"):
            return section
        if section.head in (":action", ":goal"):
            for before, item in pairwise(section.items):
                if isinstance(before, Group) and isinstance(item, Group):
                    return item
    return None


def _indentation(node: Node, report: Report) -> int:
    line = report.source.lines[node.line - 1][: node.column].expandtabs()
    return len(line) - len(line.lstrip())


def _starts_line(node: Node, report: Report) -> bool:
    line = report.source.lines[node.line - 1]
    return node.column < 200 and not line[: node.column - 1].strip()
