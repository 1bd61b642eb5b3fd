"""The yardsticks that every figure is a ratio to, so that it holds on any machine.

Both are `networkx.single_source_dijkstra_path_length(graph, hex, cutoff=4)`: C on a 30 x 20 hex graph from
interior hexes, and c on a battleland's 27 hexes from the actor's hex. All times are processor time.
"""

import time

import networkx

STEPS = ((1, 0), (1, -1), (0, -1), (-1, 0), (-1, 1), (0, 1))


def hex_graph(hexes):
    """The graph of some axial (q, r) cells."""
    hexes = set(hexes)
    graph = networkx.Graph()
    for q, r in sorted(hexes):
        graph.add_edges_from(((q, r), (q + dq, r + dr)) for dq, dr in STEPS if (q + dq, r + dr) in hexes)
    return graph


_LARGE = hex_graph((column, row - column // 2) for column in range(30) for row in range(20))
_INTERIOR = [(column, row - column // 2) for column in range(4, 26) for row in range(4, 16)]


def searching(starts):
    """Work that does one calibration search for each (graph, hex), and says how many it did."""

    def work():
        for graph, start in starts:
            networkx.single_source_dijkstra_path_length(graph, start, cutoff=4)
        return len(starts)

    return work


large_searches = searching([(_LARGE, start) for start in _INTERIOR])


def seconds_each(work):
    """`work` returns how many things it did."""
    started = time.process_time()
    count = work()
    return (time.process_time() - started) / count


def ratio(work, yardstick=large_searches, rounds=5):
    """The best time of `work` over the best of the yardstick. They take turns, so both meet the same noise."""
    pairs = [(seconds_each(work), seconds_each(yardstick)) for _ in range(rounds)]
    return min(time for time, _ in pairs) / min(time for _, time in pairs)
