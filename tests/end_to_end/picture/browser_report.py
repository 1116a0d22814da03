"""The report's page in Chromium, used with keys and the mouse. Run by `make browser`."""

import json

from support.chromium import CONTROL, SHIFT, Browser
from support.harness import GateTest, hwgate
from support.pictures import AWKWARD_NAMES, CASES, FAULTY, awkward_model, chain, loops

LENGTH, SLOW, WRONG = 513, 300, 450


def long_chain(is_faulty=False):
    def hardware(index):
        if index == WRONG and is_faulty:
            return {"verilog_parameters": {"DATA_IN_0_PARALLELISM_DIM_0": 2}}
        return {"stream": {"cycles": 5000}} if index == SLOW else {}

    return chain(LENGTH, hardware=hardware)


class Page(GateTest):
    @classmethod
    def setUpClass(cls):
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def tearDown(self):
        trouble = ("Runtime.exceptionThrown", "Log.entryAdded", "Page.javascriptDialogOpening")
        self.assertEqual(self.browser.reported(*trouble), [])
        requests = self.browser.reported("Network.requestWillBeSent")
        self.assertEqual([each["request"]["url"] for each in requests], [self.page.as_uri()])

    def open(self, graph, **size):
        self.page = self.folder / "page.html"
        if isinstance(graph, (str, bytes)):
            graph = self.write("graph", graph)
        outcome = hwgate("report", "--no-rtl", "--format=json", graph, "-o", self.page)
        self.assertEqual(outcome.stderr, "")
        self.browser.open(self.page, **size)
        return outcome

    def each(self, selector, of):
        return self.browser.evaluate(
            f"[...document.querySelectorAll({json.dumps(selector)})].map(it => {of})"
        )

    def texts(self, selector):
        return self.each(selector, "it.textContent")

    def places(self, selector):
        return self.each(selector, "it.getBoundingClientRect().toJSON()")

    def middle(self, selector, text=None):
        place = self.places(selector)[self.texts(selector).index(text) if text else 0]
        return place["x"] + place["width"] / 2, place["y"] + place["height"] / 2

    def click(self, selector, text=None):
        self.browser.click(*self.middle(selector, text))

    def selected(self):
        return self.texts(".node.selected text:first-of-type")

    def is_in_view(self, name):
        (view,), (x, y) = self.places("#view"), self.middle(".node text", name)
        return view["left"] < x < view["right"] and view["top"] < y < view["bottom"]

    def picture_width(self):
        return self.places("#view svg")[0]["width"]

    def test_it_lists_the_findings_under_the_verdict(self):
        outcome = self.open(FAULTY)
        self.assertEqual(self.texts("#findings .message"), [f["message"] for f in outcome.findings])
        reasons = [entry["reason"] for entry in outcome.unchecked]
        self.assertEqual(self.texts("#unchecked .message"), reasons)
        self.assertEqual(self.texts("#verdict"), ["Failed"])
        self.assertRegex(self.texts("#summary")[0], "^4 errors, 0 warnings in 5 nodes")
        self.assertTrue(self.is_in_view("x") and self.is_in_view("out"))
        self.assertEqual(self.each("#rail", "it.hidden"), [True])

    def test_a_finding_selects_its_nodes_and_its_edge(self):
        self.open(FAULTY)
        self.click(".finding b", "error: lane-mismatch")
        self.assertEqual(self.selected(), ["relu1", "fc2"])
        self.assertRegex(*self.texts(".edge.selected title"), "^relu1 → fc2\n")
        shown = [text for text in self.each(".remark", "it.offsetHeight && it.innerText") if text]
        self.assertRegex(shown[-1], "^help: give both ends the same lanes")

    def test_a_node_or_an_edge_selects_its_findings(self):
        self.open(FAULTY)
        self.click(".node text", "fc2")
        rules = ["error: precision-mismatch", "error: lane-mismatch", "error: indivisible-lanes"]
        self.assertEqual(self.texts(".finding.selected b"), rules)
        facts = dict(zip(self.texts("#inspector dt"), self.texts("#inspector dd"), strict=True))
        self.assertEqual((facts["module"], facts["PARALLELISM"]), ("fixed_linear", "3"))
        self.click(".edge text", "2 lanes → 4 lanes")
        self.assertEqual(self.texts(".finding.selected b"), rules[:2])
        self.click("#inspector button", "relu1")
        self.assertEqual(self.selected(), ["relu1"])
        self.browser.click(30, 200)
        self.assertEqual(self.texts(".selected"), [])

    def test_the_keyboard_reaches_findings_and_nodes(self):
        self.open(FAULTY)
        self.browser.press("p")
        self.assertEqual(self.texts(".finding.selected b"), ["error: indivisible-lanes"])
        self.browser.press("n")
        self.assertEqual(self.selected(), ["fc1"])
        self.browser.press("Tab", "Enter")
        self.assertEqual(self.texts(".finding.selected b"), ["error: precision-mismatch"])
        self.browser.press("ArrowDown", "ArrowDown", "ArrowDown")
        self.assertEqual(self.selected(), ["out"])
        self.browser.press("ArrowUp")
        self.assertEqual(self.selected(), ["fc2"])
        self.browser.press("Escape")
        self.assertEqual(self.texts(".selected"), [])

    def test_zoom_by_keys_buttons_and_wheel(self):
        self.open(FAULTY)
        first = self.picture_width()
        self.browser.press("+", "+", "-")
        self.assertAlmostEqual(self.picture_width(), first * 1.25, delta=1)
        self.click("#zoom-out")
        self.click("#zoom-out")
        self.assertAlmostEqual(self.picture_width(), first / 1.25, delta=1)
        self.click("#zoom-fit")
        self.assertAlmostEqual(self.picture_width(), first, delta=1)

        self.browser.press(*"++++")
        large, held = self.picture_width(), self.middle(".node text", "relu1")
        self.browser.mouse("Wheel", *held, deltaX=0, deltaY=-100, modifiers=CONTROL)
        self.browser.settle()
        self.assertGreater(self.picture_width(), large * 1.1)
        for before, after in zip(held, self.middle(".node text", "relu1"), strict=True):
            self.assertAlmostEqual(before, after, delta=3)

    def test_a_drag_pans_and_selects_nothing(self):
        self.open(chain(40))
        x, y = self.middle(".node text", "n4")
        self.browser.drag((x, y), (x, y - 200))
        self.assertAlmostEqual(self.middle(".node text", "n4")[1], y - 200, delta=2)
        self.assertEqual(self.selected(), [])

    def test_a_long_chain_opens_readable_at_its_first_error(self):
        self.open(long_chain(is_faulty=True))
        self.assertEqual(self.selected(), [f"n{WRONG - 1}", f"n{WRONG}"])
        self.assertTrue(self.is_in_view(f"n{WRONG}"))
        self.assertGreater(self.places(".node.selected text")[0]["height"], 12)

    def test_search_the_rail_and_the_bottleneck_lead_through_a_long_chain(self):
        self.open(long_chain())
        self.assertTrue(self.is_in_view("n0"))
        self.assertEqual(self.texts("#slowest .row")[0], f"n{SLOW}5,000")
        self.browser.press("b")
        self.assertEqual((self.selected(), self.is_in_view(f"n{SLOW}")), ([f"n{SLOW}"], True))

        self.browser.press(*"/N51")
        self.assertEqual((self.texts("#matches"), len(self.texts(".match"))), (["1 of 4"], 4))
        self.browser.press("Enter", modifiers=SHIFT)
        self.assertEqual((self.selected(), self.is_in_view("n512")), (["n512"], True))
        self.browser.press("x", "Enter")
        self.assertEqual(self.texts("#matches"), ["no match"])
        self.browser.press("Escape", "ArrowUp")
        self.assertEqual((self.selected(), self.texts(".match")), (["n511"], []))

        self.click("#rail")
        self.assertEqual([self.is_in_view(name) for name in ("n256", "n511")], [True, False])

    def test_the_arrows_cross_from_one_section_to_the_next(self):
        self.open(loops(LENGTH, {100: 400}))
        self.assertEqual(self.texts(".node[id^=t] text"), ["from n400", "from n265"])
        self.browser.press(*"/n265", "Escape", "ArrowDown")
        self.assertEqual((self.selected(), self.is_in_view("n266")), (["n266"], True))
        self.click(".node text", "from n265")
        self.assertEqual(self.texts(".edge.selected title"), ["n265 → n266"])

    def test_a_bypass_leads_to_its_edge_and_its_depths(self):
        self.open(CASES / "deadlock" / "fail.yaml")
        self.assertEqual(self.texts("#bypasses span"), ["into add", "4 / 12"])
        self.each("#bypasses .row", "it.scrollIntoView()")
        self.click("#bypasses .row")
        facts = dict(zip(self.texts("#inspector dt"), self.texts("#inspector dd"), strict=True))
        self.assertEqual(
            (facts["FIFO depth"], facts["least safe depth"]),
            ("4 beats", "12 beats, but less may do"),
        )
        self.assertEqual(self.texts(".finding.selected b"), ["error: deadlock"])

    def test_names_stay_text_everywhere(self):
        self.open(awkward_model())
        names = list(AWKWARD_NAMES.values())
        self.assertEqual(self.texts(".node text:first-of-type")[1:-1], names)
        messages = "\n".join(self.texts("#findings .message"))
        for name in names:
            self.assertIn(name, messages)
            self.browser.press("/")
            self.browser.call("Input.insertText", text=name)
            self.assertEqual(self.each("#inspector h2", "it.firstChild.data"), [name])
            self.browser.press("Escape")
        self.assertEqual((len(self.texts("script")), self.texts("img, table")), (2, []))
        self.assertRegex(self.browser.evaluate("document.title"), "/graph: ")

    def test_a_graph_with_no_nodes_still_has_its_findings(self):
        outcome = self.open("version: 1\nnodes: []\n")
        self.browser.press("n", "b", "ArrowDown", "+", "0", "/", "x", "Enter")
        self.assertEqual(self.texts("#findings .message"), [outcome.findings[0]["message"]])

    def test_a_narrow_window_shows_both_picture_and_findings(self):
        self.open(FAULTY, width=420, height=800)
        (view,), (panel,) = self.places("#view"), self.places("aside")
        self.assertGreater(min(view["width"], view["height"], panel["height"]), 250)
        self.assertLessEqual(panel["bottom"], 801)
        self.assertTrue(self.is_in_view("fc1"))
