"""The ways of naming RTL, and what may lie among it."""

import os
import re
import unittest

from support.harness import covers
from support.own_flow import FlowTest

GAIN, CLIP = "rtl/axis_gain.sv", "rtl/axis_clip.sv"
FILES = ["axis_gain.sv", "axis_clip.sv", "axis_subtract.sv", "plumbing.sv", "sample_pkg.sv"]


class Sources(FlowTest):
    def assert_all_checked(self, outcome):
        self.assert_clean(outcome)
        self.assertEqual(outcome.summary["rtl_checked"], 4)

    def move(self, old, new):
        (self.folder / old).rename(self.folder / new)

    def test_paths_with_spaces_and_shell_characters(self):
        name = "-my rtl; $(x) 'é'"
        self.move("rtl", name)
        self.move("top.sv", f"{name}.sv")
        temporary = self.write("temporary files/keep", "").parent
        env = {"TMPDIR": str(temporary), "HWGATE_CACHE": str(self.folder / "a cache")}
        self.assert_all_checked(self.check("--rtl", name, "--top", f"{name}.sv", env=env))
        self.parameters("gain")["GAIN"] = 0
        finding = self.assert_only(self.check("--rtl", name), "rtl-assertion", "gain")
        self.assert_points_at(finding, f"{name}/axis_gain.sv", "initial assert")

    def test_a_check_in_a_header_whose_name_is_not_ascii(self):
        self.write("rtl/include/é.svh", "initial assert (GAIN == 1);")
        self.edit(GAIN, "endmodule", '`include "é.svh"\nendmodule')
        finding = self.assert_only(self.check(), "rtl-assertion", "gain")
        self.assert_points_at(finding, "rtl/include/é.svh", "GAIN == 1")

    def test_single_files_and_an_include_folder(self):
        files = [word for name in FILES for word in ("--rtl", f"rtl/{name}")]
        self.assert_all_checked(self.check(*files, "+incdir+absent+rtl/include"))
        self.assert_all_checked(self.check(*files, "-Irtl/include"))
        outcome = self.check(*files)
        self.assertEqual(
            outcome.brief, [("error", "rtl-elaboration", [n]) for n in ("split", "clip", "diff")]
        )
        self.assertIn("axis.svh", outcome.findings[0]["message"])

    def test_list_relative_to_the_working_folder(self):
        lines = ["// sources", "+incdir+rtl/include", *(f"rtl/{name}" for name in FILES)]
        self.write("lists/all.f", "\n".join(lines))
        self.assert_all_checked(self.check("-f", "lists/all.f"))
        self.assert_refused(self.check("-F", "lists/all.f"), "all.f:3", "lists/rtl/axis_gain.sv")

    def test_list_as_verilator_users_write_it(self):
        self.move("rtl", "my rtl")
        self.write("waivers.vlt", "`verilator_config\nlint_off -rule ENUMVALUE\n")
        self.write("my rtl/inner.f", "\ufeff+incdir+include\r\naxis_gain.sv\r\n-v axis_clip.sv\r\n")
        self.write(
            "all.f",
            """-Wall --top-module distortion --trace-depth 3 -CFLAGS "-O2 -g" +libext+.sv
            -F "my rtl/inner.f"  /* the stages,
            and then */ $(BLOCKS)/plumbing.sv ${BLOCKS}/sample_pkg.sv
            # the rest
            --timing my\\ rtl/axis_subtract.sv waivers.vlt main.cpp""",
        )
        self.assert_all_checked(self.check("-f", "all.f", env={"BLOCKS": "my rtl"}))

    def test_library_folder_in_a_list(self):
        self.write("all.f", "-y rtl\n")
        self.assert_all_checked(self.check("-f", "all.f"))

    def test_an_include_folder_is_a_library_too(self):
        self.write("parts/part.v", "module part; endmodule")
        self.edit(GAIN, "endmodule", "part inner ();\nendmodule")
        self.assert_all_checked(self.check("--rtl", "rtl", "+incdir+parts"))

    def test_a_listed_file_comes_before_a_library_folder(self):
        self.write("own/axis_gain.sv", self.read(GAIN))
        self.edit(GAIN, "GAIN != 0", "GAIN == 0")
        self.write("all.f", "-y rtl own/axis_gain.sv")
        self.assert_all_checked(self.check("-f", "all.f"))

    def test_declarations_outside_modules(self):
        self.write("rtl/types.sv", "typedef logic flag;")
        self.write("rtl/limits.sv", "localparam int MUTE = 0;")
        self.write("rtl/setting.sv", "localparam int LOUD = 3;\nmodule other; endmodule")
        self.edit(GAIN, "input logic aresetn", "input flag aresetn")
        self.edit(GAIN, "GAIN != 0", "GAIN != MUTE")
        self.edit("top.sv", ".GAIN(3)", ".GAIN(LOUD)")
        self.assert_all_checked(self.check_top())

    def test_a_condition_that_an_earlier_file_sets(self):
        self.write("setup.sv", "`define LENIENT\npackage setup; endpackage")
        self.edit(GAIN, "GAIN != 0", "`ifdef LENIENT 1 `else 0 `endif")
        files = ["--rtl", "setup.sv", "--rtl", GAIN, "--rtl", "rtl"]
        self.assert_all_checked(self.check(*files))
        self.assert_only(self.check(*files[2:], *files[:2]), "rtl-assertion", "gain")

    def test_what_cannot_be_read_is_refused(self):
        self.write("loop.f", "-f loop.f\n")
        self.write("short.f", "rtl/plumbing.sv\n-f")
        self.assert_refused(self.check("--rtl", "absent"), "absent", "cannot be read")
        self.assert_refused(self.check("-f", "absent.f"), "absent.f")
        self.assert_refused(self.check("-f", "loop.f"), "loop.f:1", "nest")
        self.assert_refused(self.check("-f", "short.f"), "short.f:2", "lacks its path")

    def test_plain_verilog_may_use_systemverilogs_keywords_as_names(self):
        self.edit(GAIN, "endmodule", "old_ram ram ();\nendmodule")
        ram = "module old_ram (output [7:0] do);\n  reg bit;\n  assign do = bit;\nendmodule\n"
        self.write("rtl/ram.v", ram)
        self.assert_all_checked(self.check())
        # A real mistake is reported where it is, whichever language the file is in.
        for text in (ram, "module old_ram;\n  int x;\n  always_comb x = 1;\nendmodule\n"):
            self.write("rtl/ram.v", text.replace("endmodule", "  wire oops = ;\nendmodule"))
            finding = self.assert_only(self.check(), "rtl-elaboration", "gain", "syntax error")
            self.assert_points_at(finding, "rtl/ram.v", "oops")

    def test_a_comment_that_verilator_takes_for_a_directive_is_no_fault_of_the_design(self):
        self.edit(GAIN, "endmodule", "// Verilator is slow here\nendmodule")
        self.assert_refused(self.check(), "axis_gain.sv:", "Unknown verilator comment")

    def test_defines(self):
        self.edit(
            GAIN, "endmodule", "`ifdef LIMIT\ninitial assert (GAIN < `LIMIT);\n`endif\nendmodule"
        )
        self.write("all.f", "+define+FAST+LIMIT=2\n")
        self.assert_all_checked(self.check("--rtl", "rtl", "-DLIMIT=4"))
        self.assert_only(self.check("--rtl", "rtl", "-f", "all.f"), "rtl-assertion", "gain")

    def test_packages_that_import_packages(self):
        self.write("rtl/z.sv", "package base; localparam int UNIT = 1; endpackage\n")
        self.write(
            "rtl/a.sv", "package sizes; import base::*; typedef logic [UNIT-1:0] flag; endpackage\n"
        )
        self.edit(GAIN, "module axis_gain", "module axis_gain import sizes::*;")
        self.edit(GAIN, "logic s_axis_tvalid", "flag s_axis_tvalid")
        self.assert_all_checked(self.check())
        self.edit("rtl/z.sv", "UNIT = 1", "UNIT = 2")
        self.assert_only(self.check(), "rtl-port-width", "gain")

    def test_macros_from_a_file_that_is_not_included(self):
        self.edit(CLIP, '`include "axis.svh"', "")
        self.assert_all_checked(self.check())

    def test_a_package_that_is_both_included_and_imported(self):
        self.edit(CLIP, '`include "axis.svh"', '`include "axis.svh"\n`include "sample_pkg.sv"')
        self.assert_all_checked(self.check())

    def test_an_include_that_one_module_takes_only_under_a_macro(self):
        self.edit(
            CLIP, "module axis", '`ifdef NEVER\n`include "sample_pkg.sv"\n`endif\nmodule axis'
        )
        self.assert_all_checked(self.check())

    def test_an_include_named_by_a_macro(self):
        self.edit(
            CLIP, '`include "axis.svh"', '`define AT(F) `"include/F`"\n`include `AT(width.svh)'
        )
        self.edit(CLIP, "module axis_clip", '`include "axis.svh"\nmodule axis_clip')
        self.edit(CLIP, "BITS <= WIDTH", "BITS <= LIMIT")
        self.write("rtl/include/width.svh", "localparam LIMIT = 12;\n")
        self.assert_all_checked(self.check())
        self.write("rtl/include/width.svh", "localparam LIMIT = 02;\n")
        self.assert_only(self.check(), "rtl-assertion", "clip")

    def test_two_files_each_have_a_header_of_one_name_beside_them(self):
        for node, width in (("gain", 12), ("clip", 10)):
            self.write(f"rtl/{node}/own.svh", f"localparam OWN = {width};")
            text = f'module {node}_part #(W = 0);\n`include "own.svh"\ninitial assert (W == OWN);'
            self.write(f"rtl/{node}/part.sv", f"{text} endmodule")
            self.edit(f"rtl/axis_{node}.sv", "endmodule", f"{node}_part #({width}) p (); endmodule")
        self.assert_all_checked(self.check("--rtl", "rtl", "-Ifirst"))
        self.write("first/own.svh", "localparam OWN = 12;")
        self.assert_only(self.check("--rtl", "rtl", "-Ifirst"), "rtl-assertion", "clip")

    def test_a_file_may_choose_its_own_keywords(self):
        self.write(
            "rtl/old.v", "module old (bit, do); input bit; output do; assign do = bit; endmodule\n"
        )
        self.edit(CLIP, "endmodule", "old inner (s_axis_tvalid, );\nendmodule")
        self.edit("rtl/old.v", "module old", '`begin_keywords "1364-2005"\nmodule old')
        self.edit("rtl/old.v", "endmodule", "endmodule\n`end_keywords")
        self.assert_all_checked(self.check())

    def test_trouble_with_unused_files_is_no_matter(self):
        self.write("rtl/broken.sv", "module broken (; `undefined /* never closed")
        self.write("rtl/bench.sv", '`include "uvm.svh"\nmodule bench; axis_gain g (); endmodule')
        self.write("rtl/image.v", bytes(range(256)))
        self.write("rtl/.backup/axis_gain.sv", self.read(GAIN))
        (self.folder / "rtl/gone.sv").symlink_to("nowhere")
        (self.folder / "rtl/loop").symlink_to(".")
        (self.folder / "rtl/alias.sv").symlink_to("axis_gain.sv")
        self.assert_all_checked(self.check())
        self.assert_all_checked(self.check("--rtl", "rtl", "--rtl", "rtl/broken.sv", "--rtl", GAIN))

    def test_a_faulty_package_matters_only_where_it_is_imported(self):
        self.edit(CLIP, "endmodule", "`ifdef BENCH\nimport bench::*;\n`endif\nendmodule")
        for fault in ('`include "uvm.svh"', "localparam A = undeclared;"):
            with self.subTest(fault):
                self.write("rtl/bench.sv", f"package bench;\n{fault}\nendpackage\n")
                self.assert_all_checked(self.check())
                outcome = self.check("--rtl", "rtl", "-DBENCH")
                finding = self.assert_only(outcome, "rtl-elaboration", "clip")
                self.assert_points_at(finding, "rtl/bench.sv", fault)

    def test_a_faulty_inner_module_is_not_called_missing(self):
        self.write("rtl/inner.sv", "module inner;\nwire = ;\nendmodule\n")
        self.edit(CLIP, "endmodule", "inner i ();\nendmodule")
        finding = self.assert_only(self.check(), "rtl-elaboration", "clip", "syntax error")
        self.assert_points_at(finding, "rtl/inner.sv", "wire = ;")

    def test_a_faulty_interface_is_blamed_and_not_its_user(self):
        self.write("rtl/bus.sv", "interface bus;\nwire = ;\nendinterface\n")
        self.write("rtl/inner.sv", "module inner (bus b);\nendmodule\n")
        self.edit(CLIP, "endmodule", "bus b ();\ninner i (b);\nendmodule")
        finding = self.assert_only(self.check(), "rtl-elaboration", "clip", "syntax error")
        self.assert_points_at(finding, "rtl/bus.sv", "wire = ;")

    def test_an_unused_module_beside_a_used_one(self):
        self.edit(
            GAIN, "endmodule", "endmodule\nmodule spare; absent a (); wire w = x.y; endmodule"
        )
        self.assert_all_checked(self.check())

    def test_lint_codes_of_other_releases(self):
        self.edit(
            GAIN, "module axis_gain", "/* verilator lint_off WIDTHEXPAND */\nmodule axis_gain"
        )
        self.assert_all_checked(self.check())

    def test_files_as_editors_save_them(self):
        for name in ("axis_gain.sv", "axis_clip.sv", "include/axis.svh"):
            text = self.read(f"rtl/{name}").replace("\n", "\r\n").encode()
            self.write(f"rtl/{name}", b"\xef\xbb\xbf" + text.rstrip() + b" // \xe9")
        self.assert_all_checked(self.check())

    @covers("rtl-duplicate-module")
    def test_a_module_defined_twice(self):
        self.write("rtl/a_draft/axis_gain.sv", self.read(GAIN))
        finding = self.assert_only(self.check(), "rtl-duplicate-module", "gain", severity="warning")
        self.assert_points_at(finding, GAIN, "module axis_gain")
        self.assert_points_at(finding, "rtl/a_draft/axis_gain.sv", "module axis_gain")

        self.edit("rtl/a_draft/axis_gain.sv", "GAIN != 0", "GAIN == 0")
        self.hardware("gain")["dependence_files"] = [GAIN]
        self.assert_all_checked(self.check_top())
        self.hardware("gain")["dependence_files"] = ["a_draft/axis_gain.sv"]
        self.assert_only(self.check(), "rtl-assertion", "gain")

    def test_each_node_picks_its_own_inner_module(self):
        for name, node, width in ((GAIN, "gain", 12), (CLIP, "clip", 10)):
            self.write(
                f"rtl/{node}/part.sv",
                f"module part #(W = 0); initial assert (W == {width}); endmodule",
            )
            self.edit(name, "endmodule", f"part #({width}) inner ();\nendmodule")
            self.hardware(node)["dependence_files"].append(f"{node}/part.sv")
        self.assert_all_checked(self.check())

    def test_lines_that_end_in_a_carriage_return_alone(self):
        for name in (GAIN, "rtl/include/axis.svh"):
            self.write(name, self.read(name).replace("\n", "\r"))
        self.assert_all_checked(self.check())

    def test_utf_16_is_named_if_it_is_needed(self):
        self.write("rtl/spare.sv", "module spare; endmodule".encode("utf-16"))
        self.assert_all_checked(self.check())
        for name in ("rtl/include/axis.svh", GAIN):
            self.write(name, self.read(name).encode("utf-16"))
            self.assert_refused(self.check(), name, "UTF-16")

    def test_a_variable_that_is_not_set_is_named(self):
        self.write("files.f", "${BLOCKS}/axis_gain.sv")
        self.assert_refused(self.check("-f", "files.f"), "files.f:1", "BLOCKS, which is not set")
        self.write("folder.f", "\n-y $BLOCKS")
        for finding in self.check("-f", "folder.f", "-Wno-rtl-missing-file").findings:
            self.assertIn("folder.f:2: '$BLOCKS' needs the variable BLOCKS", finding["help"])

    @unittest.skipIf(os.geteuid() == 0, "root reads anything")
    def test_what_is_below_a_folder_and_cannot_be_read_is_named(self):
        for name in (GAIN, "rtl/include"):
            (self.folder / name).chmod(0)
            self.assert_refused(self.check(), name, "Permission denied")
            (self.folder / name).chmod(0o755)

    def test_names_that_verilator_encodes_or_hashes(self):
        module, port = "axis__gain$" + "n" * 140, "s__data$" + "p" * 140
        self.edit(GAIN, "axis_gain", module)
        self.edit(GAIN, "s_axis_tdata", port)
        self.hardware("gain")["module"] = module
        self.hardware("gain")["interface"]["data_in_0"] = {
            "port": port,
            "valid": "s_axis_tvalid",
            "ready": "s_axis_tready",
            "lanes": 4,
        }
        self.assert_all_checked(self.check())

    def test_a_listed_file_binds_a_checker_or_is_missed_for_it(self):
        bind = 'module limit #(G = 0); if (G > 2) $error("loud"); endmodule\n'
        self.write("limit.sv", f"{bind}bind axis_gain limit #(GAIN) limit ();\n")
        self.write("all.f", "limit.sv")
        self.assert_only(self.check("--rtl", "rtl", "-f", "all.f"), "rtl-assertion", "gain")
        self.edit("limit.sv", "endmodule", "wire = ; endmodule")
        self.assert_only(self.check("--rtl", "rtl", "-f", "all.f"), "not-checked", None, "limit.sv")

    def test_a_list_sets_the_top_levels_parameters(self):
        self.edit("top.sv", ".GAIN(3)", ".GAIN(G)")
        self.write("top.sv", re.sub(r"(module \w+)", r"\1 #(G = 3)", self.read("top.sv"), count=1))
        self.write("all.f", "--GG=2 top.sv")
        outcome = self.check("--rtl", "rtl", "-f", "all.f", "--top", "./top.sv")
        self.assert_only(outcome, "top-stale-parameter", "gain")
        self.write("all.f", "--top-module bench -GCYCLES=9 -GG=2")
        self.assert_clean(self.check("--rtl", "rtl", "-f", "all.f", "--top", "top.sv"))

    def test_a_list_cannot_make_verilator_run_or_write_anything(self):
        self.write("all.f", "--pipe-filter ./filter --waiver-output made.vlt --build -Mdir made")
        self.write("filter", "#!/bin/sh\ntouch made\n").chmod(0o755)
        self.assert_all_checked(self.check("--rtl", "rtl", "-f", "all.f"))
        self.assertEqual(list(self.folder.glob("made*")), [])
