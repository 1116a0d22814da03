"""Checks in initial blocks that Verilator does not fold to a constant."""

import itertools

from support.own_flow import FlowTest

GAIN = "rtl/axis_gain.sv"

FUNCTIONS = """
    function automatic bit is_power(int n); return (n & (n - 1)) == 0; endfunction
    function automatic int log(int n);
      for (int i = 0; i < 32; i++) if (1 << i >= n) return i;
      return -1;
    endfunction
    function automatic bit clear(output int n); n = 0; return 1; endfunction
    task reset; count = 0; endtask
    task automatic at_most(int n, int most); if (n > most) $fatal(1, "no"); endtask
    task automatic fits(int n); at_most(n, 4); endtask
    function automatic void insist(bit holds); if (!holds) $fatal(1, "no"); endfunction
    function automatic int half(int n); if (n % 2) $fatal(1, "no"); return n / 2; endfunction
    task automatic pause; @(posedge aclk); endtask
    int count;
    localparam int UP[3] = '{3, 5, 7}, DOWN[2:0] = '{5, 6, 4};
    localparam int GRID[2][2] = '{'{1, 2}, '{5, 7}};
    localparam logic [3:0][31:0] WIDE = {32'd1, 32'd5, 32'd2, 32'd3};
    int limits[2] = '{4, 9};
"""

# Each holds for a GAIN of 4, and fails for one of 5.
CHECKS = [
    'initial case (GAIN) 1, 2: ; 4: begin end default: $fatal(1, "no"); endcase',
    'initial case (GAIN) default: ; 3, 5: $error("no"); endcase',
    "initial for (int i = 0; i < GAIN; i++) assert (i * i < 10);",
    "initial assert (is_power(GAIN));",
    "initial assert (log(GAIN) == 2);",
    "initial begin int twice = 2 * GAIN; assert (twice == 8); end",
    "initial begin count = GAIN; while (count > 1) count -= 2; assert (count == 0); end",
    'initial begin int n; n = GAIN; if (n == 4) ; else begin n++; $error("no"); end end',
    "initial begin int n; n = GAIN; begin int n; n = 4; end assert (n == 4); end",
    "initial for (int i = 0; i < 3; i++) assert (UP[i] != GAIN);",
    "initial for (int i = 2; i < 3; i++) assert (DOWN[i] != GAIN);",
    "initial for (int i = 0; i < 2; i++) assert (GRID[i][0] != GAIN);",
    "initial for (int i = 2; i < 3; i++) assert (WIDE[i] != GAIN);",
    'initial if (GAIN > limits[0]) $fatal(1, "no");',
    "initial begin int n; n = GAIN; assert (!n[0]); end",
    'always_comb begin if (aresetn) $error("on a signal"); assert (GAIN == 4); end',
]

# The same, with the $fatal elsewhere: each is followed by a word of the line that has it.
CALLS = {
    "initial fits(GAIN);": "at_most",
    "initial insist(GAIN == 4);": "insist",
    "initial begin int n; n = half(GAIN); end": "half",
    "initial for (int i = 4; i < 6; i++) if (i == GAIN && half(i) > 9) count = 0;": "half",
    "localparam int HALF = half(GAIN); logic [HALF:0] halves;": "half",
}

# None is known to fail.
UNDECIDED = """
    initial begin count = 1; reset(); assert (count == 0); end
    initial begin int n; n = 1; if (clear(n)) assert (n == 0); end
    initial begin int n; n = 1; n[0] = 0; assert (n == 0); end
    initial begin int n; n = 1; if (aresetn) n = 0; assert (n == 0); end
    initial begin int n; n = 0; if ($value$plusargs("n=%d", n)) assert (n > 0); end
    initial for (int i = 0; i < 4; i++) begin if (aresetn) break; assert (i < 2); end
    initial for (int i = 0; i < 4; i++) begin if (i == 2) break; assert (i < 2); end
    initial for (int i = 0; i < 4; i++) begin if (i > 1) continue; assert (i < 2); end
    initial begin int n; n = 0; repeat (3) n++; assert (n == 3); end
    initial begin int n; n = 0; do n++; while (n < 3); assert (n == 3); end
    initial begin for (int i = 0; i < 4; i++) @(posedge aclk); $fatal(1, "timeout"); end
    initial begin pause(); $fatal(1, "timeout"); end
    initial begin int n; n = aresetn ? half(3) : 0; end
    initial casez (GAIN) 32'b1??: ; default: $fatal(1, "no"); endcase
    initial case (GAIN) LANES'(aresetn): ; 4: ; default: $fatal(1, "no"); endcase
    initial begin int n; n = 0; for (int i = 0; i < 1 << 30; i++) n++; assert (n == 1 << 30); end
"""


class InitialChecks(FlowTest):
    def add(self, text, gain=4):
        self.restore()
        self.edit(GAIN, "endmodule", f"{FUNCTIONS}{text}\nendmodule")
        self.parameters("gain")["GAIN"] = gain

    def test_checks_that_hold_or_are_undecided_are_clean(self):
        self.add("\n".join([*CHECKS, *CALLS, UNDECIDED]))
        self.assert_clean(self.check())

    def test_a_check_fails_through_a_case_a_loop_a_variable_or_a_function(self):
        for statement in CHECKS:
            with self.subTest(statement):
                self.add(statement, gain=5)
                finding = self.assert_only(self.check(), "rtl-assertion", "gain")
                self.assert_points_at(finding, GAIN, statement)

    def test_a_check_fails_within_a_task_or_a_function(self):
        for statement, callee in CALLS.items():
            with self.subTest(statement):
                self.add(statement, gain=5)
                finding = self.assert_only(self.check(), "rtl-assertion", "gain", "no")
                self.assert_points_at(finding, GAIN, f" {callee}(")

    def test_a_module_that_does_not_elaborate_is_listed_though_its_error_is_off(self):
        for text in ("localparam int HALF = half(GAIN); logic [HALF:0] halves;", "wire w = typo;"):
            self.add(text, gain=5)
            outcome = self.check("--rtl", "rtl", "-Wno-rtl-assertion", "-Wno-rtl-elaboration")
            self.assert_clean(outcome)
            self.assertEqual(outcome.unchecked_nodes("rtl"), ["gain"])

    def test_only_a_check_that_is_not_decided_is_listed(self):
        self.add("\n".join([*CHECKS, *CALLS]))
        self.assertEqual(self.check().unchecked_nodes("rtl"), [])
        statements = [
            "initial assert (aresetn);",
            "initial begin #1; assert (GAIN == 5); end",
            "initial if (aresetn) fits(9);",
        ]
        self.add("\n".join(statements))
        lines = self.read(GAIN).split("\n")
        reasons = [e["reason"] for e in self.check().unchecked if e["check"] == "rtl"]
        listed = [lines[int(reason.rpartition(":")[2]) - 1] for reason in reasons]
        self.assertEqual(listed[:2], statements[:2])
        self.assertIn("task automatic at_most", listed[2])

    def test_arithmetic_agrees_with_verilators_own(self):
        operators = "+ - * / % & | ^ < <= > >= == != && ||"
        forms = [f"{{0}} {operator} {{1}}" for operator in operators.split()]
        forms += ["-{0}", "~{0}", "!{0}", "|{0}", "$clog2({1})", "{0} < 0 ? {0} : {1}"]
        forms += ["{0} << ({1} & 63)", "{0} >> ({1} & 63)"]
        types = ["int", "byte", "longint", "bit [4:0]"]
        blocks = []
        for kind, (a, b) in itertools.product(types, [(-7, 2), (9, 9), (3, -1)]):
            lines = [f"localparam {kind} A = {a}, B = {b}; {kind} a, b; a = A; b = B;"]
            lines += [
                f"if (({form.format('a', 'b')}) == ({form.format('A', 'B')})) count++;"
                for form in forms
            ]
            blocks.append("begin\n{}\nend\n".format("\n".join(lines)))
        agreed = f'if (count == {len(blocks) * len(forms)}) $error("all agree");'
        self.add(f"initial begin count = 0;\n{''.join(blocks)}{agreed} end")
        self.assert_only(self.check(), "rtl-assertion", "gain", "all agree")

    def test_a_check_without_a_message_shows_none_of_verilators_formatting(self):
        self.add("initial assert (GAIN == 3) else $fatal;")
        finding = self.assert_only(self.check(), "rtl-assertion", "gain")
        self.assertTrue(finding["message"].endswith("'gain': the simulation stops at time 0"))
