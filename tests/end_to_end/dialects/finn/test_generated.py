"""Generated code against the model. The files here have only the lines that hwgate reads."""

import random
import shutil

from support.finn_models import (
    FinnTest,
    Stored,
    converter,
    fifo,
    layer,
    mvau,
    pad,
    threshold,
    window,
)
from support.harness import check, covers, hwgate

STALE = "stale-generated-code"
RANDOM = random.Random(3)
WEIGHTS = [RANDOM.randint(-7, 7) for _ in range(8 * 4)]
LEVELS = [level for _ in range(4) for level in sorted(RANDOM.sample(range(-60, 60), 3))]


def word(fields, bits):
    packed = sum((value % 2**bits) << (bits * i) for i, value in enumerate(fields))
    return f"{packed:0{-(-bits * len(fields) // 4)}x}"


def parameters(**values):
    return "module m #(\n" + "".join(
        f"  parameter {k} = {v}, // {k} = 99\n" for k, v in values.items()
    )


def pins(**values):
    return "core #(" + ", ".join(f".{k}({v})" for k, v in values.items()) + ") impl ();\n"


def unit(op="MVAU_hls", weights=WEIGHTS, levels=LEVELS, **changes):
    sizes = {"MW": 8, "MH": 4, "PE": 2, "SIMD": 4, "accDataType": "INT12"}
    if op == "MVAU_hls":
        sizes |= {
            "thresholds": Stored([4, 3], levels, "INT12"),
            "outputDataType": "INT2",
            "ActVal": -2,
        }
    return mvau(op=op, weights=weights, **{**sizes, **changes})


def weight(row, column):
    return WEIGHTS[row * 4 + column]


MEMORY = "".join(
    word([weight(4 * f + s, 2 * n + p) for p in range(2) for s in range(4)], 4) + "\n"
    for n in range(2)
    for f in range(2)
)
TOP = """#define MW1 8
 #define MH1 4
   #define SIMD1 4
#define PE1 2
using Out = hls::vector<ap_int<2>, PE1>;
void fc(hls::stream<ap_uint<SIMD1*4>> &in0_V, %s hls::stream<Out> &out0_V) {
    Matrix_Vector_Activate_Stream_Batch<Slice<ap_int<4>>, Slice<ap_int<2>>, Identity, ap_int<4> >
    (ap_resource_dflt()); }
"""
HLS_UNIT = {
    "top_fc.cpp": TOP % "hls::stream<ap_uint<32> > &in1_V,",
    "hls_syn_fc.tcl": 'set config_proj_part "xc7z020clg400-1"\n',
    "memblock.dat": MEMORY,
    "fc_memstream_wrapper.v": parameters(DEPTH=4, WIDTH=32, RAM_STYLE='"auto"'),
    "thresh.h": "static ThresholdsActivation<2,2,3,ap_int<12>,ap_int<2>,-2,comp::less_equal<T, T>>"
    + " threshs = {{"
    + "},\n {".join(", ".join(map(str, LEVELS[3 * c : 3 * c + 3])) for c in (0, 2, 1, 3))
    + "}};",
}
EMBEDDED = {
    **HLS_UNIT,
    "top_fc.cpp": TOP % "",
    "params.h": "const FixedPointWeights<4,ap_int<4>,2,4> weights = {{"
    + ", ".join(
        f'ap_uint<16>("0x{word([weight(4 * f + s, 2 * n + p) for s in range(4)], 4)}", 16)'
        for p in range(2)
        for n in range(2)
        for f in range(2)
    )
    + "}};",
}
RECAST = {**HLS_UNIT, "top_fc.cpp": HLS_UNIT["top_fc.cpp"].replace("Identity", "Recast<Binary>")}
BIASED = {**HLS_UNIT, "thresh.h": HLS_UNIT["thresh.h"].replace(",-2,comp", ",0,comp")}
RTL_UNIT = {
    "fc_wrapper.v": parameters(
        VERSION=2,
        MW=8,
        MH=4,
        PE=2,
        SIMD=4,
        ACTIVATION_WIDTH=4,
        WEIGHT_WIDTH=4,
        ACCU_WIDTH=12,
        SIGNED_ACTIVATIONS=1,
        NARROW_WEIGHTS=1,
    ),
    "memblock.dat": MEMORY,
}
RTL_THRESHOLDS = {
    "act.v": parameters(PE=2, C=4, WI=8, WT=8, N=3, SIGNED=1, BIAS=-2, USE_AXILITE=0),
    **{
        f"act_threshs_{p}_{stage}.dat": "".join(
            word([LEVELS[3 * (2 * f + p) + step]], 8) + "\n" for f in range(2) for step in steps
        )
        for p in range(2)
        for stage, steps in enumerate([[1], [0, 2]])
    },
}
WINDOW = {
    "window_wrapper.v": parameters(BIT_WIDTH=4, SIMD=4, MMV_OUT=1),
    "window_impl.sv": parameters(
        LAST_READ_ELEM=63, LAST_WRITE_ELEM=63, BUF_ELEM_TOTAL=44, ELEM_PER_WINDOW=9
    )
    + pins(HEAD_INCR_W=-39, HEAD_INCR_H=-31, IS_DEPTHWISE=1),
}
PADDING = {
    "pad.v": pins(
        NUM_CHANNELS=4,
        SIMD=1,
        ELEM_BITS=4,
        INIT_XON=0,
        INIT_XOFF=3,
        INIT_XEND=3,
        INIT_YON=0,
        INIT_YOFF=3,
        INIT_YEND=3,
    )
}
FIFO = {"fifo.v": pins(depth=2, width=16)}


def levels(values=LEVELS, **changes):
    sizes = {"NumChannels": 4, "PE": 2, "numSteps": 3, "ActVal": -2, "dims": [4, 3]}
    act = threshold(**{**sizes, "inputDataType": "INT8", "outputDataType": "INT2", **changes})
    act.stored[0].values = values
    return act


ADDER = {
    "top_add.cpp": "void add(hls::stream<ap_uint<16>> &in0_V, hls::stream<ap_uint<16>> &in1_V,"
    " hls::stream<ap_uint<20>> &out_V) {"
    " AddStreams_Batch<4, ap_int<4>, ap_int<4>, ap_int<5>, 12>(in0_V); }"
}
SCALE = {
    "top_mul.cpp": "using RhsType = float; using S = hls::stream<ap_uint<64>>;\n"
    "void mul (S &in0_V, S &out0_V) {"
    " for (i0 = 0; i0 < 3; ++i0) for (i1 = 0; i1 < 1; ++i1) for (pe = 0; pe < 2; ++pe) }",
    "params.hpp": "float rhs[1][1][2] = {{{0.5, 2.5e-1}}};",
}


def adder(**changes):
    sizes = {"NumChannels": 16, "PE": 4, "inputDataType": "INT4", "numInputVectors": [3]}
    return layer("AddStreams_hls", "add", reads=["a", "b"], **{**sizes, **changes})


def scale(factors=(0.5, 0.25), **changes):
    sides = {f"{side}_dtype": "FLOAT32" for side in ("lhs", "rhs", "out")}
    sides |= {"lhs_shape": [3, 2], "rhs_shape": [2], "out_shape": [3, 2], "rhs_style": "const"}
    return layer("ElementwiseMul_hls", "mul", [Stored([2], factors)], PE=2, **{**sides, **changes})


class Generated(FinnTest):
    def generate(self, node, files):
        folder = f"build/code_gen_ipgen_{node.name}_a1_b2c3d"
        for name, text in files.items():
            self.write(f"{folder}/{name}", text)
        node.attributes["code_gen_dir_ipgen"] = f"{self.folder}//{folder}"
        return node

    def test_code_that_matches_counts_as_checked(self):
        for node, files in [
            (unit(), HLS_UNIT),
            (unit(mem_mode="internal_embedded"), EMBEDDED),
            (unit("MVAU_rtl"), RTL_UNIT),
            (levels(), RTL_THRESHOLDS),
            (window(), WINDOW),
            (pad("pad", 3), PADDING),
            (fifo(), FIFO),
            (adder(), ADDER),
            (scale(), SCALE),
        ]:
            with self.subTest(node.op):
                outcome = self.check(self.generate(node, files), options=["--require", "generated"])
                self.assert_clean(outcome)
                self.assertEqual(outcome.summary["rtl_checked"], 1)

    @covers(STALE)
    def test_a_model_that_has_changed_since(self):
        other = [*WEIGHTS[:-1], WEIGHTS[-1] - 1]
        higher = [*LEVELS[:-1], LEVELS[-1] + 1]
        for node, files, text in [
            (unit(PE=4), HLS_UNIT, "top_fc.cpp of 'fc' has PE1 = 2, but the model gives 4"),
            (unit(inputDataType="INT3"), HLS_UNIT, "16 bits on in0_V, but the model gives 12"),
            (
                unit(inputDataType="UINT4"),
                HLS_UNIT,
                "ap_int<4> for in0_V, but the model",
            ),
            (unit(outputDataType="UINT2", ActVal=0), HLS_UNIT, "ap_int<2> for its output"),
            (unit(weightDataType="UINT4", weights=[1]), HLS_UNIT, "ap_int<4> for weightDataType"),
            (unit(), RECAST, "which operands are bipolar"),
            (adder(inputDataType="UINT4"), ADDER, "ap_int<4> for in0_V"),
            (scale((1, 2), rhs_dtype="INT32"), SCALE, "float for rhs_dtype"),
            (scale(mem_mode="internal_decoupled"), SCALE, "no stream for its constant"),
            (unit(weightDataType="INT5"), HLS_UNIT, "32 bits on in1_V"),
            (unit(mem_mode="internal_embedded"), HLS_UNIT, "a stream of weights"),
            (unit(ram_style="block"), HLS_UNIT, "RAM_STYLE"),
            (
                unit(accDataType="INT13", thresholds=Stored([4, 3], LEVELS, "INT13")),
                HLS_UNIT,
                "another type",
            ),
            (unit(resType="dsp"), HLS_UNIT, "made with resType = auto"),
            (unit(ram_style_thresholds="block"), HLS_UNIT, "ram_style_thresholds = auto"),
            (adder(numInputVectors=[5]), ADDER, "with 12 where the model gives 20"),
            (scale(lhs_shape=[5, 2], out_shape=[5, 2]), SCALE, "loops over 3 beats"),
            (scale((0.5, 0.75)), SCALE, "holds 0.25"),
            (unit(weights=other), HLS_UNIT, "memblock.dat of 'fc' holds"),
            (unit(weights=other, mem_mode="internal_embedded"), EMBEDDED, "in word 7"),
            (unit(levels=higher), HLS_UNIT, "thresh.h of 'fc' holds"),
            (unit(), BIASED, "ActVal = -2"),
            (unit("MVAU_rtl", SIMD=8), RTL_UNIT, "SIMD = 4"),
            (unit("MVAU_rtl", accDataType="INT11"), RTL_UNIT, "ACCU_WIDTH = 12"),
            (levels(higher), RTL_THRESHOLDS, "act_threshs_1_1.dat"),
            (levels(weightDataType="INT9"), RTL_THRESHOLDS, "WT = 8"),
            (window(depthwise=0), WINDOW, "ELEM_PER_WINDOW"),
            (window(Stride=[2, 1], OFMDim=[1, 2]), WINDOW, "LAST_WRITE_ELEM"),
            (pad("pad", 3, Padding=[1, 0, 0, 1]), PADDING, "INIT_YON = 0"),
            (fifo(depth=32), FIFO, "depth = 2"),
            (converter(16, 32), {"adapter.v": parameters(IBITS=16, OBITS=64)}, "OBITS = 64"),
        ]:
            with self.subTest(text):
                self.assert_only(self.check(self.generate(node, files)), STALE, node.name, text)

    def test_a_new_folding_or_part(self):
        node = self.generate(unit(), HLS_UNIT)
        self.assert_only(self.check(node, folding={"fc": {"SIMD": 8}}), STALE, "fc", "SIMD1 = 4")
        self.assert_only(self.check(node, options=["--part", "xczu3eg"]), STALE, "fc", "xc7z020")
        self.assert_clean(self.check(node, options=["--part", "xc7z020"]))
        node = self.generate(unit("MVAU_rtl"), RTL_UNIT)
        self.assert_only(self.check(node, options=["--part", "xc7z020"]), STALE, "fc", "VERSION")

    def test_a_damaged_memory_file(self):
        for memory, text in [
            (MEMORY[:-9], "ends after 3 of the model's 4 words"),
            (MEMORY[:-3], "has 6 digits in word 3"),
            (MEMORY + "0\n", "more than the 4 words"),
            ("zz\n" + MEMORY, "0 digits in word 0"),
        ]:
            node = self.generate(unit("MVAU_rtl"), {**RTL_UNIT, "memblock.dat": memory})
            self.assert_only(self.check(node), STALE, "fc", text)

    def test_any_damage_to_any_file_is_survived(self):
        chance = random.Random(5)
        for _ in range(30):
            node, files = chance.choice(
                [(unit(), HLS_UNIT), (unit(mem_mode="internal_embedded"), EMBEDDED)]
            )
            cut = {name: text[: chance.randrange(len(text) * 2)] for name, text in files.items()}
            self.assertIn(self.check(self.generate(node, cut)).status, (0, 1))

    def test_a_file_that_is_missing_from_its_folder_is_an_error(self):
        node = self.generate(unit("MVAU_rtl"), {"fc_wrapper.v": RTL_UNIT["fc_wrapper.v"]})
        self.assert_only(self.check(node), "not-checked", "fc", "memblock.dat")

    def test_a_build_that_has_moved(self):
        node = self.generate(fifo(depth=32), FIFO)
        shutil.move(self.folder / "build", self.folder / "moved")
        outcome = self.check(node)
        self.assert_clean(outcome)
        self.assertEqual(outcome.unchecked_nodes("generated"), ["fifo"])
        self.assert_only(self.check(node, options=["--generated", "moved"]), STALE, "fifo")
        self.assert_only(self.check(node, options=["--generated", "."]), "not-checked", None)
        self.assert_only(self.check(fifo(), options=["--generated", "."]), "not-checked", None)
        self.assert_refused(self.check(node, options=["--generated", "build"]), "not a folder")

    def test_a_converted_graph_lists_the_memories_that_it_cannot_compare(self):
        sizes = {"MW": 16, "MH": 16, "PE": 4, "SIMD": 4}
        wrapper = parameters(**sizes) + RTL_UNIT["fc_wrapper.v"]
        node = self.generate(unit("MVAU_rtl", **sizes), {**RTL_UNIT, "fc_wrapper.v": wrapper})
        self.assert_only(self.check(node), STALE, "fc", "memblock.dat")
        hwgate("convert", "model.onnx", "-o", "graph.yaml", cwd=self.folder)
        self.assertEqual(check("graph.yaml", cwd=self.folder).unchecked_nodes("generated"), ["fc"])


SCRIPT = """create_bd_cell -type module -reference a a
create_bd_cell -type hier b
create_bd_cell -type ip -vlnv xilinx.com:ip:axis_data_fifo:2.0 /b/fifo
set_property -dict [list CONFIG.FIFO_DEPTH {512}] [get_bd_cells /b/fifo]
connect_bd_intf_net [get_bd_intf_pins b/fifo/S_AXIS] [get_bd_intf_pins b/in0_V]
connect_bd_intf_net [get_bd_intf_pins a/out_V] [get_bd_intf_pins b/in0_V]
"""


class Stitched(FinnTest):
    def stitched(self, script, **changes):
        self.write("project/make_project.tcl", script)
        deep = fifo("b", **{"depth": 300, "impl_style": "vivado", **changes})
        return self.check(fifo("a", gen_top_module="a"), deep, finished=True)

    def test_the_script_settles_the_wiring(self):
        outcome = self.stitched(SCRIPT)
        self.assert_clean(outcome)
        self.assertNotIn("wiring", [entry["check"] for entry in outcome.unchecked])

    def test_a_script_from_another_model(self):
        extra = "create_bd_cell -type module -reference x StreamingFIFO_rtl_7\n"
        for outcome, node, text in [
            (self.stitched(SCRIPT, depth=600), "b", "FIFO_DEPTH = 512, but the model gives 1024"),
            (self.stitched(SCRIPT, depth=512, impl_style="rtl"), "b", "another style"),
            (self.stitched(SCRIPT.replace("a/out_V", "c/out_V")), "b", "from c/out_V"),
            (self.stitched(SCRIPT.replace("a a", "z a")), "a", "the module z"),
            (self.stitched(SCRIPT.replace("a a", "a z")), "a", "no cell"),
            (self.stitched(SCRIPT + extra), None, "which the model lacks"),
        ]:
            self.assert_only(outcome, STALE, node, text)

    def test_the_project_that_sized_the_fifos_is_not_the_designs(self):
        outcome = self.stitched(
            SCRIPT + "make_bd_pins_external [get_bd_pins a/maxcount]\n", depth=16
        )
        self.assert_clean(outcome)
        self.assertIn("sized its FIFOs", outcome.stdout)
