"""hwgate report, short of a browser: see browser_report.py for the page."""

import json
import os
import re
import subprocess

from support import tflite_writer as tflite
from support.harness import ROOT, GateTest, hwgate
from support.pictures import (
    AMBER,
    AWKWARD_NAMES,
    CASES,
    FAULTY,
    PURPLE,
    RED,
    Picture,
    awkward_model,
    chain,
    fifos,
    loops,
)

CLEAN = ROOT / "examples" / "clean.yaml"


class ReportTest(GateTest):
    def report(self, graph, name, *options, **keywords):
        return hwgate("report", graph, "-o", self.folder / name, "--no-rtl", *options, **keywords)

    def draw(self, graph, *options):
        outcome = self.report(graph, "picture.svg", *options)
        self.assertEqual(outcome.stderr, "")
        return Picture(self.folder / "picture.svg")

    def page_data(self):
        page = (self.folder / "page.html").read_text()
        return json.loads(re.search(r'application/json">(.*?)</script>', page, re.DOTALL)[1])


class Command(ReportTest):
    def with_dot(self, script):
        self.write("bin/dot", f"#!/bin/sh\n{script}\n").chmod(0o755)
        return {"PATH": f"{self.folder / 'bin'}:{os.environ['PATH']}", "HWGATE_TIMEOUT": "1"}

    def test_each_format_prints_and_exits_as_check_does(self):
        for graph, name in ((CLEAN, "a.svg"), (FAULTY, "b.dot"), (FAULTY, "c.HTML")):
            with self.subTest(name):
                self.assertEqual(self.report(graph, name), hwgate("check", "--no-rtl", graph))
                self.assertIn("relu1", (self.folder / name).read_text())

    def test_the_page_has_the_findings_of_the_options_given(self):
        outcome = self.report(FAULTY, "page.html", "-Wno-bias-mismatch", "--format=json")
        found = [[(f["rule"], f["message"], f["help"]) for f in outcome.findings]]
        found.append([(f["rule"], f["message"], f["help"]) for f in self.page_data()["findings"]])
        self.assertEqual(len(found[0]), 3)
        self.assertEqual(*found)

    def test_the_same_graph_gives_the_same_page(self):
        for name in ("one.html", "two.html"):
            self.report(FAULTY, name)
        self.assertEqual(*((self.folder / name).read_text() for name in ("one.html", "two.html")))

    def test_the_output_must_be_named_and_known(self):
        self.assert_refused(hwgate("report", CLEAN), "needs -o")
        for name in ("picture.png", "svg", "a.svg/b"):
            self.assert_refused(self.report(CLEAN, name), name, ".html, .svg or .dot")
        self.assertEqual(os.listdir(self.folder), [])

    def test_the_graph_is_not_overwritten(self):
        graph = self.write("graph.dot", CLEAN.read_text())
        self.assert_refused(self.report(graph, "graph.dot"), "is an input")
        self.assertEqual(graph.read_text(), CLEAN.read_text())

    def test_an_unwritable_output_is_trouble(self):
        outcome = self.report(CLEAN, "absent/picture.dot")
        self.assertEqual(outcome.status, 2)
        self.assertIn("absent/picture.dot", outcome.stderr)

    def test_an_unreadable_graph_gives_no_picture(self):
        outcome = self.report(self.folder / "absent.yaml", "page.html")
        self.assert_refused(outcome, "absent.yaml", "nothing to draw")
        self.assertEqual(os.listdir(self.folder), [])

    def test_an_unfinished_check_is_drawn_as_one(self):
        page = self.folder / "page.html"
        outcome = hwgate("report", CLEAN, "-o", page, env={"VERILATOR": "no-such-verilator"})
        self.assertEqual((outcome.status, self.page_data()["status"]), (2, 2))
        self.assertIn("no-such-verilator", self.page_data()["trouble"])

    def test_only_dot_can_do_without_graphviz(self):
        for name in ("page.html", "picture.svg"):
            outcome = self.report(CLEAN, name, env={"PATH": str(self.folder)})
            self.assertEqual(outcome.status, 2)
            self.assertIn("install graphviz", outcome.stderr)
        self.assertEqual(self.report(CLEAN, "a.dot", env={"PATH": str(self.folder)}).status, 0)
        self.assertEqual(os.listdir(self.folder), ["a.dot"])

    def test_a_failure_of_graphviz_leaves_the_old_file_and_no_other(self):
        old, scratch = self.write("out/picture.svg", "old"), self.folder / "tmp"
        scratch.mkdir()
        for script, said in (
            ("echo 'Error: no room' >&2; exit 1", "failed with status 1: Error: no room"),
            ("kill -KILL $$", "ended by signal 9"),
            ("echo '<svg>' > graph.svg", "wrote no picture"),
            ("sleep 30", "did not finish within 1 s"),
        ):
            with self.subTest(said):
                env = {**self.with_dot(script), "TMPDIR": str(scratch)}
                outcome = self.report(CLEAN, old, env=env)
                self.assertEqual((outcome.status, old.read_text()), (2, "old"))
                self.assertIn(said, outcome.stderr)
                self.assertEqual((os.listdir(old.parent), os.listdir(scratch)), ([old.name], []))


class Content(ReportTest):
    def test_edges_carry_lanes_format_and_shape(self):
        picture = self.draw(CLEAN)
        self.assertEqual(picture.edge("x", "fc1").lines, ["4 lanes · fixed<8,3>", "[1, 16]"])
        self.assertEqual((len(picture.nodes), len(picture.edges)), (5, 4))
        self.assertEqual(picture.coloured(RED), ([], []))
        self.assertRegex(picture.caption[1], "^0 errors, 0 warnings")

    def test_faults_are_marked_and_named_where_they_are(self):
        picture = self.draw(FAULTY)
        self.assertEqual(picture.coloured(RED), (["fc1", "fc2", "relu1"], [("relu1", "fc2")]))
        self.assertEqual(picture.node("fc1").lines[-1], "error: bias-mismatch")
        self.assertEqual(
            picture.edge("relu1", "fc2").lines,
            [
                "2 lanes → 4 lanes",
                "fixed<8,3> → fixed<8,5>",
                "[1, 8]",
                "error: precision-mismatch",
                "error: lane-mismatch",
            ],
        )
        self.assertEqual(picture.coloured(PURPLE), ([], []))
        self.assertIn("once the errors are fixed", picture.caption[2])

    def test_a_warning_has_a_colour_of_its_own(self):
        picture = self.draw(FAULTY, "-Wno-error=bias-mismatch")
        self.assertEqual(picture.coloured(AMBER), (["fc1"], []))

    def test_of_two_edges_between_the_same_nodes_only_the_faulty_one_is_marked(self):
        graph = json.loads(chain(2, reads=lambda index: [0, 0]))
        graph["nodes"][1]["common"]["args"]["data_in_1"]["precision"] = [8, 4]
        picture = self.draw(self.write("twice.json", json.dumps(graph)), "--pass=common")
        marked = {e.lines[0].split(" · ")[-1]: e.colour == RED for e in picture.edges[:2]}
        self.assertEqual(marked, {"fixed<8,3>": False, "fixed<8,3> → fixed<8,4>": True})

    def test_the_bottleneck_is_marked_with_its_cycles(self):
        slow = chain(5, hardware=lambda index: {"stream": {"cycles": 1234}} if index == 3 else {})
        picture = self.draw(self.write("slow.json", slow))
        self.assertEqual(picture.coloured(PURPLE), (["n3"], []))
        self.assertEqual(picture.node("n3").lines[-1], "bottleneck · 1,234 cycles")
        self.assertEqual(picture.node("n2").lines[-1], "16 cycles")

    def test_a_deadlock_marks_the_arm_that_is_too_shallow(self):
        picture = self.draw(CASES / "deadlock" / "fail.yaml")
        self.assertEqual(picture.coloured(RED), (["add", "split"], [("split", "add")]))
        self.assertEqual(
            picture.edge("split", "add").lines[-2:],
            ["FIFO of 4 beats · needs up to 8 beats more", "error: deadlock"],
        )
        sound = self.draw(CASES / "deadlock" / "pass.yaml")
        self.assertEqual(sound.edge("split", "add").lines[-1], "FIFO of 12 beats")

    def test_a_fifo_node_shows_its_depth(self):
        picture = self.draw(self.write("m.onnx", fifos(["first", "fifo"], depth=48)))
        self.assertEqual(picture.node("fifo").lines[:2], ["fifo", "FIFO of 48 beats"])

    def test_edges_that_dangle_or_close_a_cycle_are_drawn(self):
        dangling = chain(3, reads=lambda index: [0] if index == 1 else [1, 77])
        picture = self.draw(self.write("dangling.json", dangling))
        self.assertEqual(picture.node("n77").lines, ["n77", "not found"])
        self.assertEqual(picture.edge("n77", "n2").colour, RED)
        cycle = chain(3, reads=lambda index: [0, 2] if index == 1 else [1])
        edge = self.draw(self.write("cycle.json", cycle)).edge("n2", "n1")
        self.assertEqual(edge.lines[-1], "error: cycle")

    def test_an_edge_that_passes_many_nodes_starts_at_a_tag(self):
        far = chain(90, reads=lambda index: [index - 1, 0] if index in (10, 80) else [index - 1])
        picture = self.draw(self.write("far.json", far))
        sources = sorted(edge.ends for edge in picture.edges if edge.ends[0].endswith("n0"))
        self.assertEqual(sources, [("from n0", "n80"), ("n0", "n1"), ("n0", "n10")])
        self.assertIn("feeds 1 tag below", picture.node("n0").lines)

    def test_a_long_graph_is_stacked_in_order_with_every_edge(self):
        graph = json.loads(chain(700, reads=lambda i: [i - 1, i - 9] if i == 270 else [i - 1]))
        late = {**graph["nodes"][0], "name": "late"}
        graph["nodes"][690]["common"]["args"]["data_in_1"] = {"from": "late"}
        graph["nodes"].insert(0, late)
        picture = self.draw(self.write("long.json", json.dumps(graph)), "--pass=common")
        depths = [picture.node(f"n{index}").y for index in range(700)]
        self.assertEqual(depths, sorted(depths))
        self.assertEqual(len(picture.edges), 702)
        cut = sorted(edge.ends for edge in picture.edges if edge.ends[0].startswith("from "))
        self.assertEqual(cut, [("from n270", "n271"), ("from n536", "n537")])
        self.assertIn("feeds 1 tag below", picture.node("n270").lines)
        self.assertEqual({edge.lines[-1] for edge in picture.edges}, {"[1, 16]"})
        self.report(self.folder / "long.json", "whole.dot")
        self.assertEqual((self.folder / "whole.dot").read_text().count("digraph"), 1)

    def test_a_long_feedback_edge_starts_at_a_tag(self):
        picture = self.draw(self.write("loops.json", loops(100, {5: 9, 20: 95})))
        self.assertEqual(picture.coloured(RED), ([], []))
        back = sorted(edge.ends for edge in picture.edges if edge.ends[1] in ("n5", "n20"))
        self.assertEqual(back, [("from n95", "n20"), ("n19", "n20"), ("n4", "n5"), ("n9", "n5")])
        self.assertIn("feeds 1 tag elsewhere", picture.node("n95").lines)

    def test_a_model_is_drawn_without_its_weights_and_with_its_subgraphs(self):
        def branch(name):
            tensors = [
                tflite.tensor(f"{name}_in", [2]),
                tflite.tensor("weights", [2], values=[1, 2]),
                tflite.tensor(f"{name}_sum", [2]),
            ]
            return tflite.subgraph(tensors, [tflite.operator("ADD", [0, 1], [2])], [0], [2], name)

        if_options = 92, [1, 2]
        main = tflite.subgraph(
            [
                tflite.tensor("c", [1], tflite.BOOL),
                tflite.tensor("x", [2]),
                tflite.tensor("y", [2]),
            ],
            [tflite.operator("IF", [0, 1], [2], *if_options)],
            [0, 1],
            [2],
        )
        model = tflite.encode(tflite.model(main, branch("a"), branch("b")))
        picture = self.draw(self.write("if.tflite", model))
        self.assertEqual([cluster.lines for cluster in picture.clusters], [["a"], ["b"]])
        self.assertEqual(picture.edge("y", "a_in").lines, ["then"])
        self.assertEqual(picture.edge("y", "b_in").lines, ["else"])
        self.assertEqual(picture.edge("a_in", "a_sum").lines, ["float32", "[2]"])
        roles = [node.lines[-1] for node in picture.nodes]
        self.assertEqual((len(roles), roles.count("input"), roles.count("output")), (10, 4, 3))


class Names(ReportTest):
    def test_they_stay_text_in_svg_and_in_dot(self):
        model = self.write("<i>&.onnx", awkward_model())
        self.report(model, "graph.dot")
        by_hand = subprocess.run(
            ["dot", "-Tsvg", "-O", self.folder / "graph.dot"], capture_output=True, check=True
        )
        self.assertNotRegex(by_hand.stderr, rb"Error|Warning")
        for picture in (self.draw(model), Picture(self.folder / "graph.dot.svg")):
            names = [node.lines[0] for node in picture.nodes]
            self.assertEqual(sorted(names[1:-1]), sorted(AWKWARD_NAMES.values()))
            self.assertEqual(len(picture.edges), len(AWKWARD_NAMES) + 1)
            self.assertEqual(picture.tags, {"svg", "g", "title", "path", "polygon", "text"})
            self.assertIn("<i>&.onnx", picture.caption[0])

    def test_they_stay_text_in_the_page(self):
        self.report(self.write("m.onnx", awkward_model()), "page.html")
        names = [node["name"] for node in self.page_data()["nodes"]]
        self.assertEqual(names[1:-1], list(AWKWARD_NAMES.values()))

    def test_long_blank_and_forbidden_ones_are_drawn(self):
        long = "start" + "é" * 40000 + "finish"
        model = fifos([long, "  ", "no\uffff"])
        names = [node.lines[0] for node in self.draw(self.write("m.onnx", model)).nodes]
        self.assertEqual(
            names[1:-1],
            ["start" + "é" * 15 + "…" + "é" * 13 + "finish", "FIFO of 2 beats", r"no\uffff"],
        )
