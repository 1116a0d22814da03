"""The analysis against the simulation, on seeded random graphs of forks and joins.

HWGATE_FLOW_GRAPHS sets how many. Building a simulation is what takes the time, so one file holds a
batch of graphs that share no stream, and each finding is told by the names of its nodes.
"""

import json
import os
import random

from support.flow_graphs import Design, StreamTest

GRAPHS = int(os.environ.get("HWGATE_FLOW_GRAPHS", "6"))
BATCH = 20
SIDES = (1, 2, 3, 4, 6), (4, 6, 8, 12)


def divisor(rng, number):
    return rng.choice([d for d in range(1, number + 1) if number % d == 0][:3])


def random_schedule(rng, beats):
    choices = {
        "lookahead": rng.choice([1, 2, rng.randint(1, beats), rng.randint(0, beats + 2)]),
        "holds": rng.choice([0, 1, rng.randint(0, 6)]),
        "cycles": rng.randint(1, 150),
    }
    return {key: value for key, value in choices.items() if rng.random() < 0.6}


def random_stage(rng, design, stream, is_exact):
    """Only users' blocks and MASE's own modules have one figure for their storage."""
    kind = rng.choice(
        ["block", "block", "rate", "lanes", "module", "loop"] + ["operator"] * 3 * (not is_exact)
    )
    schedule = random_schedule(rng, stream.beats)
    lanes = divisor(rng, stream.shape[-1])
    if kind == "rate":
        shape = tuple(map(rng.choice, SIDES))
        return design.block(stream, shape, divisor(rng, shape[-1]), **schedule)
    if kind == "loop":
        total = design.eager_join(stream, stream)
        result, back = design.copy(total, 2)
        initial = rng.randint(1, 6)
        back = design.block(back, lookahead=rng.randint(1, initial))
        design.feed_back(back, total.node, "data_in_1", initial, initial + rng.randint(0, 2))
        return result
    if kind == "module":
        op = rng.choice(["relu", "sigmoid"])
        return design.unary(op, stream, module=f"fixed_{op}")
    if kind != "operator":
        return design.block(stream, lanes=lanes if kind == "lanes" else None, **schedule)

    op = rng.choice(["batch_norm", "fifo", "linear"])
    if op == "linear":
        return design.linear(design.block(stream, lanes=1), rng.choice(SIDES[1]))
    if op == "fifo":
        return design.unary(op, stream, attributes={"depth": rng.randint(1, 9)})
    return design.batch_norm(stream)


def random_join(rng, design, streams, is_exact):
    if len(streams) == 2 and len({(s.shape, s.lanes) for s in streams}) == 1 and rng.random() < 0.6:
        form = (streams[0].shape, streams[0].lanes)
        return design.add("add", streams, [form], module="fixed_adder")[0]
    in_step = not is_exact and len({stream.beats for stream in streams}) == 1
    join = design.join if in_step else design.eager_join
    return join(*streams, **random_schedule(rng, streams[0].beats))


def add_random_graph(rng, design, is_exact):
    """Joins take any open streams, so the forks nest and overlap."""
    shape = tuple(map(rng.choice, SIDES))
    streams = design.fork(design.source(shape, divisor(rng, shape[-1])))
    streams[0] = design.block(streams[0], lookahead=rng.randint(2, 12))
    for _ in range(rng.randint(2, 10)):
        rng.shuffle(streams)
        step = rng.random()
        if step < 0.55:
            streams.append(random_stage(rng, design, streams.pop(), is_exact))
        elif step < 0.7:
            streams += design.fork(streams.pop())
        elif step < 0.8:
            stream = streams.pop()
            streams += design.copy(stream, rng.randint(2, 4), **random_schedule(rng, stream.beats))
        elif len(streams) > 2:
            streams = [*streams[2:], random_join(rng, design, streams[:2], is_exact)]
    while len(streams) > 1:
        rng.shuffle(streams)
        ways = rng.randint(2, 4)
        streams = [*streams[ways:], random_join(rng, design, streams[:ways], is_exact)]


def closes_loop(design, edge):
    return "initial_beats" in design.nodes[edge["to"]]["hardware"]["interface"][edge["to_port"]]


def graph_of(node):
    return int(node.split("_")[0][1:])


def is_exact(graph):
    return graph % 2 == 0


def graphs_with(outcome, *rules):
    return {graph_of(f["nodes"][0]) for f in outcome.findings if f["rule"] in rules}


def batch(graphs):
    design = Design()
    for graph in graphs:
        design.prefix = f"g{graph}_"
        add_random_graph(random.Random(graph), design, is_exact(graph))
    return design


class Agreement(StreamTest):
    def hung(self, design):
        """The graphs that hang, which must be those that the analysis flags."""
        checked, simulated = self.check(design), self.simulate(design)
        self.assertEqual((checked.stderr, simulated.stderr), ("", ""))
        hung = graphs_with(simulated, "simulation-hang")
        self.assertEqual(graphs_with(checked, "deadlock", "possible-deadlock", "not-checked"), hung)
        run = json.loads(simulated.stdout)
        self.assertEqual(run["completed"], not hung)
        if not hung:
            cycles = self.sizing(design)["cycles_at_depths"]
            self.assertAlmostEqual(cycles, run["cycles_per_frame"], delta=0.05 * cycles)
        return hung

    def compare(self, graphs):
        rng, design = random.Random(graphs.start), batch(graphs)
        sizing = self.sizing(design)
        edges = [edge for edge in sizing["edges"] if edge["to"] in design.nodes]
        design.apply(edges, "min_depth")
        self.assertEqual(self.hung(design), set())

        free = [edge for edge in edges if not closes_loop(design, edge)]
        needy = [edge for edge in free if edge["min_depth"]]
        chosen = {graph_of(edge["to"]): edge for edge in rng.sample(needy, len(needy))}
        for edge in chosen.values():
            design.deepen(edge["to"], edge["to_port"], edge["min_depth"] - 1)
        self.assertEqual(self.hung(design), set(chosen))
        certain = graphs_with(self.check(design), "deadlock")
        self.assertLessEqual(set(filter(is_exact, chosen)), certain)

        # Buffers anywhere, and not only where the analysis would put them.
        for edge in free:
            depth = rng.choice([0, 0, rng.randint(1, 8)]) + edge["min_depth"] - (rng.random() < 0.3)
            design.deepen(edge["to"], edge["to_port"], max(depth, 0))
        self.hung(design)

        design.apply(edges, "full_rate_depth")
        outcome = self.simulate(design, "--frames", 12)
        self.assert_clean(outcome)
        self.assertEqual(json.loads(outcome.stdout)["cycles_per_frame"], sizing["cycles_per_frame"])
        return len(chosen)

    def test_random_graphs(self):
        one_short = 0
        for first in range(0, GRAPHS, BATCH):
            with self.subTest(first=first):
                one_short += self.compare(range(first, min(first + BATCH, GRAPHS)))
        self.assertGreater(one_short, GRAPHS / 2)
