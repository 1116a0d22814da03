"""Builds hwgate from its tarball, installs it, deletes the source, and uses what is left."""

import os
import re
import shutil
import subprocess
import tarfile
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
VERSION = re.search(r'HWGATE_VERSION "(.*)"', (ROOT / "include/hwgate/hwgate.h").read_text())[1]
HEADERS = sorted(path.name for path in (ROOT / "include/hwgate").iterdir())
STUBS = sorted(str(path.relative_to(ROOT)) for path in (ROOT / "rtl").rglob("*.sv*"))

# A user's shell has none of what an outer make passes down.
INHERITED = ("MAKEFLAGS", "MAKELEVEL", "BUILD", "SANITIZE", "DESTDIR", "SOURCE_DATE_EPOCH")
ENVIRONMENT = {name: value for name, value in os.environ.items() if name not in INHERITED}
ENVIRONMENT["HWGATE_CACHE"] = ""


def run(*command, cwd, status=0, umask=-1):
    """Returns all that the command printed."""
    done = subprocess.run(
        [str(word) for word in command],
        cwd=cwd,
        env=ENVIRONMENT,
        umask=umask,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )
    if done.returncode != status:
        raise AssertionError(f"{command} gave {done.returncode}:\n{done.stdout}")
    return done.stdout


def below(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*"))


def files_below(folder):
    return [name for name in below(folder) if not (folder / name).is_dir()]


class Installation(unittest.TestCase):
    maxDiff = None

    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory(prefix="hwgate-install-")
        cls.addClassCleanup(scratch.cleanup)
        cls.home = Path(scratch.name)
        cls.tarball = cls.home / "first.tar.gz"
        cls.prefix = cls.home / "my tools"
        cls.staged, cls.uninstalled = cls.home / "staged", cls.home / "uninstalled"
        cls.examples = cls.home / "examples"

        run("make", "dist", f"DIST={cls.tarball}", cwd=ROOT)
        run("tar", "xf", cls.tarball, "--no-same-permissions", cwd=cls.home, umask=0o077)
        source = cls.home / f"hwgate-{VERSION}"

        def make(*words, **options):
            return run("make", "CFLAGS=-O0", *words, cwd=source, **options)

        make(f"-j{os.cpu_count()}", "install", f"PREFIX={cls.prefix}")
        make("install", f"DESTDIR={cls.staged}", "PREFIX=/usr", umask=0o077)
        make("install", f"DESTDIR={cls.uninstalled}")
        (cls.uninstalled / "usr/local/include/hwgate/mine.h").touch()
        make("uninstall", f"DESTDIR={cls.uninstalled}")
        cls.refusal = make("install", "PREFIX=~/.local", status=2)
        make("dist")
        cls.repacked = (source / f"hwgate-{VERSION}.tar.gz").read_bytes()

        shutil.move(source / "examples", cls.examples)
        shutil.rmtree(source)

    def hwgate(self, *words, status=0):
        return run(self.prefix / "bin/hwgate", *words, cwd=self.examples, status=status)

    def symbols(self, *arguments):
        listing = run("nm", "--defined-only", *arguments, cwd=self.prefix / "lib")
        return sorted(re.findall(r"^[0-9a-f]+ \w (\S+)$", listing, re.MULTILINE))

    def test_the_tarball_packs_itself_again_byte_for_byte(self):
        self.assertTrue(self.repacked == self.tarball.read_bytes())

    def test_the_tarball_is_one_folder_with_the_tests_and_nothing_built(self):
        with tarfile.open(self.tarball) as tarball:
            modes = {member.name: member.mode for member in tarball}
        self.assertEqual({name.split("/")[0] for name in modes}, {f"hwgate-{VERSION}"})
        self.assertEqual(modes[f"hwgate-{VERSION}/scripts/bootstrap.sh"], 0o755)
        self.assertEqual(modes[f"hwgate-{VERSION}/tests/end_to_end/support/harness.py"], 0o644)
        self.assertEqual([name for name in modes if re.search(r"/build/|\.pyc$", name)], [])

    def test_destdir_gets_every_file_readable_by_all(self):
        libraries = ["a", "so", "so.1", f"so.{VERSION}"]
        expected = [
            "bin/hwgate",
            "lib/pkgconfig/hwgate.pc",
            "share/man/man1/hwgate.1",
            *(f"include/hwgate/{header}" for header in HEADERS),
            *(f"lib/libhwgate.{suffix}" for suffix in libraries),
            *(f"share/hwgate/{stub}" for stub in STUBS),
        ]
        self.assertEqual(files_below(self.staged), sorted(f"usr/{name}" for name in expected))
        private = [path for path in self.staged.rglob("*") if not path.stat().st_mode & 0o004]
        self.assertEqual(private, [])

    def test_destdir_is_not_written_into_the_files(self):
        description = (self.staged / "usr/lib/pkgconfig/hwgate.pc").read_text()
        self.assertIn("libdir=/usr/lib\n", description)
        self.assertIn(f"Version: {VERSION}\n", description)
        self.assertNotIn(str(self.home), description)

    def test_uninstall_removes_all_of_its_own_and_nothing_else(self):
        self.assertEqual(
            [name for name in below(self.uninstalled) if "hwgate" in name],
            ["usr/local/include/hwgate", "usr/local/include/hwgate/mine.h"],
        )

    def test_a_prefix_that_is_not_absolute_is_refused(self):
        self.assertIn("PREFIX must be an absolute path", self.refusal)

    def test_the_program_cross_checks_without_its_source(self):
        self.assertIn('"rtl_checked":3', self.hwgate("check", "--format=json", "clean.yaml"))
        self.assertIn("[lane-mismatch]", self.hwgate("check", "faulty.yaml", status=1))

    def test_the_c_example_builds_shared_and_static(self):
        folder = self.examples / "c-api"
        strict = "CFLAGS=-std=c99 -pedantic -Wall -Wextra -Werror"
        run("make", strict, f"PKG_CONFIG_PATH={self.prefix}/lib/pkgconfig", cwd=folder)
        for name, needs in (("gate", ["libhwgate.so.1"]), ("gate-static", [])):
            with self.subTest(name):
                gate = folder / "build" / name
                dynamic = run("readelf", "--dynamic", gate, cwd=folder)
                self.assertEqual(re.findall(r"libhwgate[.\w]*", dynamic), needs)
                self.assertEqual(
                    run(gate, "clean.yaml", cwd=self.examples),
                    "0 errors; 3 of 5 nodes held against RTL\n",
                )
                faults = run(gate, "faulty.yaml", cwd=self.examples, status=1)
                self.assertIn("precision-mismatch: 'fc2' reads", faults)
                self.assertIn("absent.yaml", run(gate, "absent.yaml", cwd=folder, status=2))

    def test_each_header_stands_alone_in_c_and_in_c_plus_plus(self):
        for header in HEADERS:
            for language in (["-xc", "-std=c99"], ["-xc++", "-std=c++11"]):
                strict = ["-pedantic", "-Wall", "-Werror", "-fsyntax-only", "-Iinclude"]
                run("cc", *language, *strict, f"include/hwgate/{header}", cwd=self.prefix)

    def test_the_libraries_export_what_the_headers_declare_and_no_more(self):
        text = "".join((self.prefix / "include/hwgate" / name).read_text() for name in HEADERS)
        declared = sorted(re.findall(r"^HWGATE_API[^(;]*?(\w+)\(", text, re.MULTILINE))
        self.assertEqual(self.symbols("--dynamic", "libhwgate.so"), declared)
        self.assertEqual(self.symbols("--extern-only", "libhwgate.a"), declared)

    def test_no_released_symbol_has_gone(self):
        lines = (Path(__file__).parent / "released-symbols.txt").read_text().splitlines()
        released = {line for line in lines if not line.startswith("#")}
        self.assertIn("hwgate_check_file", released)
        self.assertEqual(released - set(self.symbols("--dynamic", "libhwgate.so")), set())

    def test_the_manual_page_has_every_command_flag_and_variable(self):
        page = (self.prefix / "share/man/man1/hwgate.1").read_text().replace("\\-", "-")
        terms = " ".join(re.findall(r"^\.TP\n(.*)", page, re.MULTILINE))
        usage = self.hwgate("help", "all")
        commands = re.findall(r"^(?:Usage:)? +hwgate (\w+)", usage, re.MULTILINE)
        variables = re.findall(r"^  ([A-Z_]+) ", usage, re.MULTILINE)
        flags = re.findall(r"(?<![\w-])--[a-z][a-z-]+", usage)
        self.assertLessEqual({"check", "VERILATOR", "--no-rtl"}, {*commands, *variables, *flags})
        self.assertEqual([word for word in commands + variables if f"&{word}" not in terms], [])
        self.assertEqual([flag for flag in flags if flag not in page], [])
        self.assertNotRegex(page, "@[A-Z]+@")
