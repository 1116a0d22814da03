"""hwgate's measurements against Icarus Verilog. ORACLE_DESIGNS=200 tries more designs."""

import json
import os
import random

from support.harness import GateTest, hwgate
from support.real_designs import BLOCKS, Design, run_in_icarus

FRAMES = 4
DESIGNS_AT_ONCE = 8


def add_arm(design, name, stream, rng, length):
    beats = stream.beats
    divisors = [n for n in range(2, beats + 1) if beats % n == 0]
    for i in range(length):
        n = rng.choice(divisors)
        kind = rng.choice(["stage", "batch", "queue", "pipeline", "total"])
        if kind == "total":
            stream = design.add(f"{name}{i}", "total", stream, beats // n, N=n)
            stream = design.add(f"{name}{i}r", "repeater", stream, beats, N=n)
        elif kind == "queue":
            stream = design.add(f"{name}{i}", "queue", stream, SIZE=n + rng.randrange(3), GATHER=n)
        else:
            stream = design.add(f"{name}{i}", kind, stream, **({} if kind == "stage" else {"N": n}))
    return stream


def add_fork_and_join(design, name, rng):
    """Returns the stream into the join on the short arm."""
    stream = design.input(f"{name}_x", rng.choice([6, 8, 12, 24]))
    storage = {"SIZE": rng.randint(1, 2)}
    long, short = design.fork(
        f"{name}_fork", stream, **rng.choice([{}, {"module": "storing_fork", **storage}])
    )
    long = add_arm(design, f"{name}_long", long, rng, rng.randint(1, 3))
    long = design.add(
        f"{name}_batch", "batch", long, N=rng.choice([stream.beats // 2, stream.beats])
    )
    if rng.random() < 0.4:
        short = design.add(f"{name}_short", "stage", short)
    design.outputs[f"{name}_y"] = design.join(
        f"{name}_join", long, short, **rng.choice([{}, {"module": "storing_adder", **storage}])
    )
    return short


class LeastDepth(GateTest):
    def delivered(self, design, bypasses, depths):
        for name, stream in bypasses.items():
            stream.queue = {"SIZE": depths[name]} if depths[name] > 0 else {}
        beats = run_in_icarus(self.folder, design, FRAMES, cycles=1500)
        return {name: len(beats[f"{name}_y"]) == FRAMES * s.beats for name, s in bypasses.items()}

    def test_icarus_runs_at_the_least_depth_and_hangs_at_one_less(self):
        for seed in range(max(1, int(os.environ.get("ORACLE_DESIGNS", "0")) // DESIGNS_AT_ONCE)):
            rng, design = random.Random(seed), Design()
            bypasses = {
                f"d{i}": add_fork_and_join(design, f"d{i}", rng) for i in range(DESIGNS_AT_ONCE)
            }
            outcome = hwgate(
                "fifo",
                "--format=json",
                "--rtl",
                BLOCKS,
                self.write("g.json", design.graph()),
                measures=True,
            )
            edges = json.loads(outcome.stdout)["edges"]
            least = {
                e["to"].removesuffix("_join"): e["min_depth"]
                for e in edges
                if e["to_port"] == "data_in_1"
            }
            with self.subTest(seed=seed, least=least):
                self.assertEqual(
                    self.delivered(design, bypasses, least), dict.fromkeys(least, True)
                )
                one_less = {name: depth - 1 for name, depth in least.items()}
                self.assertEqual(
                    self.delivered(design, bypasses, one_less),
                    {name: depth == 0 for name, depth in least.items()},
                )
