"""Strongly connected components, for type cycles and for the order of derived predicates."""

from collections.abc import Iterable, Iterator, Mapping
from typing import TypeVar

_Node = TypeVar("_Node", str, int)


def components(graph: Mapping[_Node, Iterable[_Node]]) -> list[list[_Node]]:
    """Each component after all those it has an edge to. Edges to unknown nodes are ignored.

    This is the path-based algorithm, without recursion, since chains in input can be long.
    """
    found: list[list[_Node]] = []
    done: set[_Node] = set()
    place: dict[_Node, int] = {}
    open_nodes: list[_Node] = []
    boundaries: list[int] = []
    path: list[tuple[_Node | None, Iterator[_Node]]] = [(None, iter(graph))]
    while path:
        node, successors = path[-1]
        successor = next(successors, None)
        if successor is None:
            path.pop()
            if node is not None and boundaries[-1] == place[node]:
                start = boundaries.pop()
                found.append(open_nodes[start:])
                done.update(found[-1])
                del open_nodes[start:]
        elif successor in place:
            while successor not in done and boundaries[-1] > place[successor]:
                boundaries.pop()
        elif successor in graph:
            place[successor] = len(open_nodes)
            boundaries.append(len(open_nodes))
            open_nodes.append(successor)
            path.append((successor, iter(graph[successor])))
    return found
