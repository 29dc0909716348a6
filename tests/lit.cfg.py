# mypy: disable-error-code=name-defined
"""Runs the models and scripts under tests/. Start lit on the tests folder of a build."""
import os
import shlex

import lit.formats

config.name = "csim"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".csim", ".test"]
config.excludes = ["Inputs", "bench"]
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = os.path.join(config.build_dir, "tests")

config.environment["PATH"] = os.pathsep.join([config.llvm_tools_dir, os.environ["PATH"]])
config.environment["CXX"] = config.cxx
config.environment["HOME"] = os.environ.get("HOME", config.test_exec_root)
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"
config.environment["PYTHONPATH"] = os.path.join(config.test_source_root, "Inputs")

if "-fsanitize" in config.model_flags:
    config.available_features.add("sanitizers")

config.substitutions += [
    ("%run", "%csimc %s -o %t.exe && timeout 60 %t.exe"),
    ("%csimc", shlex.quote(os.path.join(config.build_dir, "bin", "csimc"))),
    ("%exact", "FileCheck %s --match-full-lines --implicit-check-not='{{.}}'"),
    ("%cxx", shlex.quote(config.cxx) + " " + config.model_flags),
    ("%root", shlex.quote(os.path.dirname(config.test_source_root))),
    ("%build", shlex.quote(config.build_dir)),
]
