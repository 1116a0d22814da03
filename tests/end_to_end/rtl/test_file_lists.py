"""On random file lists, hwgate sees the widths that `verilator -f` builds."""

import json
import os
import random
import re
import subprocess

from support.harness import GateTest, check

VERILATOR = os.environ.get("VERILATOR") or "verilator"
SEEDS = int(os.environ.get("LIST_SEEDS", "12"))
STAGES = ["first", "second", "third"]
MACROS = ["A", "B"]
FOLDERS = ["lib", "ip", "inc"]
HANDSHAKE = "input data_in_0_valid, output data_in_0_ready"


class Project:
    """Each macro, header, parameter and module has rivals, and each rival another width."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.files = {}
        words = [f"-D{macro}={self.width()}" for macro in MACROS if self.chance(0.3)]
        words += [f"+define+{macro}={self.width()}" for macro in MACROS if self.chance(0.3)]
        words += [f"-U{macro}" for macro in MACROS if self.chance(0.2)]
        for folder in FOLDERS:
            words.append(self.random.choice(["-y ", "+incdir+", "-I"]) + folder)
            if folder == "inc" or self.chance(0.6):
                self.files[f"{folder}/width.svh"] = self.definition("FROM_HEADER")
        for number in range(3):
            text = self.definition(self.random.choice(MACROS))
            words.append(self.file(f"setup{number}.sv", f"{text}module setup{number}; endmodule"))
        for stage in STAGES:
            words += self.rivals(stage)
        self.random.shuffle(words)
        inner = self.random.randrange(len(words))
        self.files["inner.f"] = "\n".join(words[inner : inner + 3])
        words[inner : inner + 3] = ["-f inner.f"]
        self.files["all.f"] = "+libext+.vlib /* all */\n" + " // next\n".join(words)

    def chance(self, share):
        return self.random.random() < share

    def width(self):
        return self.random.randrange(2, 60)

    def file(self, name, text):
        self.files[name] = text + "\n"
        return name

    def definition(self, macro):
        define = f"`define {macro} {self.width()}\n"
        forms = [define, f"`undef {macro}\n{define}", f"`ifndef {macro}\n{define}`endif\n"]
        return self.random.choice(forms)

    def module(self, name):
        macro = self.random.choice([*MACROS, "FROM_HEADER"])
        return f"""`include "width.svh"
            `ifndef {macro}
            `define {macro} {self.width()}
            `endif
            module {name} (input [`{macro} + {self.width()}:0] data_in_0, {HANDSHAKE});
              assign data_in_0_ready = 1;
            endmodule"""

    def rivals(self, stage):
        places = [f"{stage}_own.sv", f"-v {stage}_library.v"]
        places += [f"lib/{stage}.sv", f"ip/{stage}.v", f"ip/{stage}.vlib"]
        words = []
        for place in self.random.sample(places, self.random.randint(1, 3)):
            self.file(place.split()[-1], self.module(stage))
            if "/" not in place:
                words.append(place)
        return words


def graph_of(widths):
    nodes = []
    for stage, width in widths.items():
        tensor = {"type": "ufixed", "precision": [width, 0], "shape": [4]}
        source = {"op": "placeholder", "results": {"data_out_0": tensor}}
        sink = {"op": "custom", "args": {"data_in_0": {**tensor, "from": f"to_{stage}"}}}
        hardware = {"module": stage, "interface": {"data_in_0": {"lanes": 1}}}
        nodes.append({"name": f"to_{stage}", "common": source})
        nodes.append({"name": stage, "common": {**sink, "results": {}}, "hardware": hardware})
    return json.dumps({"version": 1, "nodes": nodes})


class FileLists(GateTest):
    def built_widths(self, folder):
        """From Verilator's own complaints at a connection of 999 bits."""
        instances = "".join(f"{stage} {stage}_0 (.data_in_0(wide));\n" for stage in STAGES)
        (folder / "oracle.sv").write_text(
            f"module oracle (input [998:0] wide);\n{instances}endmodule"
        )
        command = [VERILATOR, "--lint-only", "-Wno-fatal", "-f", "all.f", "oracle.sv"]
        run = subprocess.run(
            [*command, "--top-module", "oracle"],
            cwd=folder,
            capture_output=True,
            text=True,
            check=False,
        )
        self.assertEqual(run.returncode, 0, run.stderr)
        found = dict(re.findall(r"oracle.sv:(\d):.*'data_in_0' expects (\d+) bits", run.stderr))
        return {stage: int(found[str(line)]) for line, stage in enumerate(STAGES, 2)}

    def test_widths_agree_with_verilators_own_build(self):
        for seed in range(SEEDS):
            with self.subTest(seed=seed):
                for name, text in Project(seed).files.items():
                    self.write(f"{seed}/{name}", text)
                folder = self.folder / str(seed)
                built = self.built_widths(folder)
                self.write(f"{seed}/graph.json", graph_of(dict.fromkeys(STAGES, 999)))
                outcome = check("graph.json", "-f", "all.f", cwd=folder)
                seen = {
                    f["nodes"][0]: int(re.search(r"\b(?!999)(\d+) bits", f["message"])[1])
                    for f in outcome.findings
                    if f["rule"] == "rtl-port-width"
                }
                self.assertEqual(seen, built, outcome.stdout)
