"""A PDDL problem under construction, with the layouts that several generators share."""

from collections.abc import Iterable, Sequence
from itertools import pairwise, product
from random import Random

DIRECTIONS = [(0, 1), (1, 0), (0, -1), (-1, 0)]


class Problem:
    def __init__(self, domain: str, seed: str) -> None:
        self.domain = domain
        self.random = Random(seed)
        self.objects: list[str] = []
        self.start: list[str] = []
        self.goal: list[str] = []
        self.has_costs = False

    def some(self, kind: str, count: int) -> list[str]:
        names = [f"{kind}{number}" for number in range(count)]
        self.objects.append(f"{' '.join(names)} - {kind}")
        return names

    def pick(self, names: Sequence[str]) -> str:
        return self.random.choice(names)

    def shuffled(self, names: Sequence[str]) -> list[str]:
        return self.random.sample(names, len(names))

    def holds(self, *words: str) -> None:
        self.start.append(f"({' '.join(words)})")

    def each(self, predicate: str, names: Iterable[str]) -> None:
        for name in names:
            self.holds(predicate, name)

    def wants(self, *words: str) -> None:
        self.goal.append(f"({' '.join(words)})")

    def costs(self, amount: int, *words: str) -> None:
        self.has_costs = True
        self.holds("=", f"({' '.join(words)})", str(amount))

    def scatter(self, names: Sequence[str], places: Sequence[str]) -> None:
        """Each is `at` one random place, and wanted at another."""
        for name in names:
            origin, destination = self.random.sample(places, 2)
            self.holds("at", name, origin)
            self.wants("at", name, destination)

    def levels(self, count: int) -> list[str]:
        levels = self.some("level", count)
        for low, high in pairwise(levels):
            self.holds("next", low, high)
        return levels

    def network(self, nodes: Sequence[str], extra: int) -> list[tuple[str, str]]:
        """A random tree with `extra` more edges, each in both directions."""
        order = self.shuffled(nodes)
        edges = {(node, self.pick(order[max(0, at - 4) : at])) for at, node in enumerate(order) if at}
        for _ in range(extra):
            one, other = self.random.sample(nodes, 2)
            edges.add((one, other))
        return sorted(edges | {(other, one) for one, other in edges})

    def board(self, width: int, height: int, walls: int = 0) -> dict[tuple[int, int], str]:
        places = list(product(range(width), range(height)))
        for wall in self.random.sample(places, walls):
            places.remove(wall)
        return dict(zip(places, self.some("cell", len(places)), strict=True))

    def join(self, predicate: str, board: dict[tuple[int, int], str], length: int = 2) -> list[list[str]]:
        """States the predicate of every straight run of `length` cells, and returns the runs."""
        runs = []
        for (x, y), (dx, dy) in product(board, DIRECTIONS):
            places = [(x + dx * step, y + dy * step) for step in range(length)]
            if all(place in board for place in places):
                runs.append([board[place] for place in places])
                self.holds(predicate, *runs[-1])
        return runs

    def text(self) -> str:
        sections = [
            f"(define (problem generated) (:domain {self.domain})",
            f"(:objects {' '.join(self.objects)})",
            f"(:init {' '.join(dict.fromkeys(self.start))})",
            f"(:goal (and {' '.join(dict.fromkeys(self.goal))}))",
            "(:metric minimize (total-cost)))" if self.has_costs else ")",
        ]
        return "\n".join(sections)
