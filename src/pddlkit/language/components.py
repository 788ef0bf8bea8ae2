"""Strongly connected components, for type cycles and for the order of derived predicates."""

from collections.abc import Iterable, Mapping


def components(graph: Mapping[str, Iterable[str]]) -> list[list[str]]:
    """Each component after all those it has an edge to. Edges to unknown nodes are ignored.

    This is the path-based algorithm, without recursion, since chains in input can be long.
    """
    found: list[list[str]] = []
    done: set[str] = set()
    place: dict[str, int] = {}
    open_nodes: list[str] = []
    boundaries: list[int] = []
    path = [("", iter(graph))]
    while path:
        node, successors = path[-1]
        successor = next(successors, None)
        if successor is None:
            path.pop()
            if path and boundaries[-1] == place[node]:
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
