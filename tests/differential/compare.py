#!/usr/bin/env python3
"""Compiles random models with csimc, and compares what they do with the naive reference."""
import argparse
import json
import math
import random
import re
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from broken_rules import RULES, Rule
from generator.model import THEMES, Model, program
from generator.world import Difference
from reference.statistics import Results

# While a broken rule goes unnoticed, further batches are made of models that suit it.
MOST_AIMED_BATCHES = 8
AIMED_TEXTS = 14


@dataclass
class Run:
    model: Model
    seed: int
    notes: list[str]
    results: Results

    def compare(self) -> int:
        return self.model.follow(self.seed, self.notes, self.results)

    def describe(self, difference: Difference) -> str:
        at, model = difference.position, self.model
        return "\n".join([
            f"--set Model={model.number} --set Seed={self.seed} --warmup {model.warm_up}, "
            f"note {at + 1}", *(f"  both       {note}" for note in self.notes[max(0, at - 5):at]),
            f"  reference  {difference.note}",
            *(f"  csimc      {note}" for note in self.notes[at:at + 1])])


def make_batch(batch: int, size: int, themes: list[list[str]]) -> list[Model]:
    return [Model(number, random.Random(f"{batch} {number}"),
                  themes[(batch * size + number) % len(themes)], hides_references=batch % 4 == 3,
                  warm_up=[0, 3, 6][batch % 3])
            for number in range(size)]


def read_results(path: Path) -> dict[tuple[int, int], Results]:
    """By model and seed. If a run has failed, there are none."""
    if not path.exists():
        return {}
    scenarios = json.loads(path.read_text())["scenarios"]
    path.unlink()
    return {(each["parameters"]["Model"], each["parameters"]["Seed"]):
            {name: math.nan if result["mean"] is None else result["mean"]
             for name, result in each["results"].items()} for each in scenarios}


def run_batch(csimc: list[str], source: Path, models: list[Model], seeds: int,
              traces: bool) -> list[Run]:
    source.write_text(program(models))
    executable, report = source.with_suffix(""), source.with_suffix(".json")
    subprocess.run([*csimc, source, "-o", executable], check=True)
    ran = subprocess.run([executable, "--jobs", "1", "--sweep", f"Model=0:{len(models) - 1}:1",
                          "--sweep", f"Seed=1:{seeds}:1", "--warmup", str(models[0].warm_up),
                          "--json", report, *["--trace"] * traces], capture_output=True, text=True)
    if ran.returncode:
        print(*re.findall(r"(?m)^.*error: .*", ran.stderr), sep="\n", file=sys.stderr)
    outputs = dict(re.findall(r"^(model \d+ seed \d+)\n((?:(?!model ).*\n)*)", ran.stdout, re.M))
    results = read_results(report)
    return [Run(model, seed, outputs.get(f"model {model.number} seed {seed}", "").splitlines(),
                results.get((model.number, seed), {}))
            for model in models for seed in range(1, seeds + 1)]


def is_noticed(rule: Rule, runs: list[Run]) -> bool:
    """Whether a run differs from a reference that breaks the rule. A crash of that is no proof."""
    with rule.broken():
        for run in runs:
            if not run.model.plan.features.issuperset(rule.needs.split()):
                continue
            try:
                run.compare()
            except Difference:
                return True
            except (AssertionError, IndexError, KeyError, ValueError):
                continue
    return False


def themes_for(rules: list[Rule]) -> list[list[str]]:
    return [theme for rule in rules for theme in ([rule.needs.split()] if rule.needs else THEMES)]


def check_batch(source: Path, runs: list[Run]) -> Counter[str]:
    counts = Counter(runs=len(runs), notes=0, cut=0, differences=0)
    for run in runs:
        try:
            agreed = run.compare()
            counts.update(notes=agreed, cut=run.notes[agreed - 1:agreed] != ["end"])
        except Difference as difference:
            counts.update(differences=1)
            print(source, run.describe(difference), flush=True)
    return counts


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("csimc")
    parser.add_argument("folder", type=Path, help="keeps the batches that differ")
    parser.add_argument("--first", type=int, default=0, help="the number of the first batch")
    parser.add_argument("--batches", type=int, default=1, help="executables")
    parser.add_argument("--texts", type=int, default=2 * len(THEMES),
                        help="models in an executable")
    parser.add_argument("--seeds", type=int, default=16, help="runs of each model")
    parser.add_argument("-O", dest="level", help="csimc's optimisation level")
    parser.add_argument("--break-rules", action="store_true",
                        help="fail unless breaking each rule of the reference makes a run differ")
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    options.folder.mkdir(parents=True, exist_ok=True)
    csimc = [options.csimc] + ([f"-O{options.level}"] if options.level else [])
    total: Counter[str] = Counter()
    unnoticed = RULES if options.break_rules else []
    end = options.first + options.batches
    for batch in range(options.first, end + MOST_AIMED_BATCHES):
        themes = THEMES if batch < end else themes_for(unnoticed)
        if not themes:
            break
        source = options.folder.resolve() / f"batch{batch}.csim"
        models = make_batch(batch, options.texts if batch < end else AIMED_TEXTS, themes)
        runs = run_batch(csimc, source, models, options.seeds, traces=batch % 8 == 4)
        counts = check_batch(source, runs)
        total.update(counts, texts=len(models))
        if not counts["differences"]:
            runs.sort(key=lambda run: len(run.notes))
            unnoticed = [rule for rule in unnoticed if not is_noticed(rule, runs)]
            source.unlink()
            source.with_suffix("").unlink()
    print("{texts} texts, {runs} runs ({cut} of them cut short at an inexact time), "
          "{notes} notes, {differences} differences".format_map(total))
    if options.break_rules:
        print(f"{len(RULES) - len(unnoticed)} of {len(RULES)} broken rules noticed")
    for rule in unnoticed:
        print("not noticed:", rule.name)
    return bool(total["differences"] or unnoticed)


if __name__ == "__main__":
    sys.exit(main())
