"""A saved hls4ml model that is damaged, too large or too new is refused, with the cause."""

import gzip
import json
import random
import re
import tarfile

from support.harness import GateTest, check, hwgate
from support.hls4ml_models import Model, archive


def members():
    model = Model("io_stream")
    model.relu(model.dense(model.input([2]), [[1], [2]]))
    return model.members()


class Archives(GateTest):
    def refused(self, content, *texts):
        self.assert_refused(hwgate("check", self.write("model.fml", content)), "model.fml", *texts)

    def test_a_whole_one_passes_from_a_file_or_a_pipe(self):
        self.assert_clean(check(self.write("model.fml", archive(members()))))
        self.assert_clean(check("-", stdin=archive(members())))
        self.assertEqual([path.name for path in self.folder.iterdir()], ["model.fml"])

    def test_damage(self):
        whole = archive(members())
        self.refused(whole[: len(whole) // 2], "damaged")
        self.refused(gzip.compress(b"no tar"), "damaged")

    def test_a_changed_weight_fails_the_checksum(self):
        stored = gzip.compress(gzip.decompress(archive(members())), 0)
        self.assert_clean(check("-", stdin=stored))
        self.refused(stored.replace(b"\xf0\x3f", b"\xe0\x3f"), "damaged")

    def test_each_missing_member(self):
        for name in members():
            self.refused(archive({k: v for k, v in members().items() if k != name}), f"no {name}")

    def test_each_member_cut_short(self):
        for name, content in members().items():
            self.refused(archive(members() | {name: content[:-5]}), f"({name})")

    def test_a_newer_format(self):
        version = b'{"hls4ml": "3.0", "model_graph": "2"}'
        self.refused(archive(members() | {"version.json": version}), "version 2", "newer")

    def test_the_limit_on_its_expanded_size(self):
        entry = tarfile.TarInfo("model_arch.json")
        entry.size = 2**30 + 1
        self.refused(gzip.compress(entry.tobuf() + bytes(1024)), "limit of 1024 MiB")

    def test_layers_that_do_not_connect(self):
        layers = json.loads(members()["model_arch.json"])
        for change, text in [
            ({"fc": 3}, "'fc' lacks"),
            ({"fc": layers["relu"]}, "no layer before it writes"),
        ]:
            content = json.dumps(layers | change).encode()
            self.refused(archive(members() | {"model_arch.json": content}), text)

    def test_any_value_may_be_wrong(self):
        model, rng = Model("io_stream"), random.Random(17)
        long, short = model.clone(model.input([4, 4, 2]))
        arms = [model.relu(model.conv(model.padded(long), (3, 3))), short]
        joined = model.add("Concatenate", "cat", arms, [4, 4, 4], axis=-1)
        model.dense(model.flatten(joined), [[1]] * 64)
        text = model.members()["model_arch.json"].decode()
        values = list(re.finditer(r'-?\d+(?=[,\]}])|"[^"]*"(?=[,\]}])|\[[^][{]*\]', text))
        strays = ["0", "-1", "1", "2147483647", "1e99", "null", "[]", "{}", '""', '"x"', '["x"]']
        for _ in range(200):
            value, stray = rng.choice(values), rng.choice(strays)
            changed = (text[: value.start()] + stray + text[value.end() :]).encode()
            outcome = hwgate(
                "fifo", "-", stdin=archive(model.members() | {"model_arch.json": changed})
            )
            self.assertIn(outcome.status, (0, 1, 2), changed)
            self.assertRegex(outcome.stderr, "^$" if outcome.status < 2 else "^hwgate: <stdin>")

    def test_the_file_of_depths(self):
        path = self.write("model.fml", archive(members()))
        for text in "[]", '{"layer2_out": {"optimized": 0}}', "{":
            self.write("fifo_depths.json", text)
            self.assert_refused(hwgate("check", path), "fifo_depths.json")
