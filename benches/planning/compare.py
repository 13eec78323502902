#!/usr/bin/env python3
"""Compares `playact story plan` with Fast Downward's lama-first, on generated problems.

Each planner gets 10 s of CPU time for a problem. Fast Downward's results are kept in the work folder, so it runs once.
"""

import argparse
import hashlib
import json
import re
import resource
import subprocess
import sys
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import geometric_mean

from generators import HELD_OUT, TUNED
from problem import Problem

SECONDS = 10
DOMAINS = Path(__file__).resolve().parent / "domains"


@dataclass
class Result:
    seconds: float
    # Both are None if no plan was found in time.
    steps: int | None = None
    cost: int | None = None

    def __str__(self) -> str:
        return f"{self.seconds:6.2f} s {self.steps or '-':>5} steps {self.cost or '-':>5} cost"


def timed(command: list[str], folder: Path) -> tuple[float, str | None]:
    """The CPU time of a command and its children, and its output if it succeeded in time."""

    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    def limit() -> None:
        resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))

    before = used()
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, preexec_fn=limit, check=False)
    seconds = used() - before
    return seconds, done.stdout if done.returncode == 0 and seconds <= SECONDS else None


def plan_cost(steps: list[str], domain: str, problem: str) -> int:
    """Reads costs only as the files in `domains/` write them."""
    if ":metric" not in problem:
        return len(steps)
    values = dict(re.findall(r"\(= (\([^)]*\)) (\d+)\)", problem))
    actions = {text.split()[0]: text for text in domain.split("(:action ")[1:]}
    total = 0
    for step in steps:
        name, *args = step.strip("()").split()
        objects = dict(zip(re.findall(r"\?\w+", actions[name].splitlines()[0]), args, strict=True))
        for amount in re.findall(r"increase \(total-cost\) (\d+|\([^)]*\))", actions[name]):
            term = "".join(objects.get(part, part) for part in re.split(r"(\?\w+)", amount))
            total += int(values.get(term, term))
    return total


def result(seconds: float, plan: str | None, domain: Path, problem: Path) -> Result:
    if plan is None:
        return Result(seconds)
    steps = [line for line in plan.splitlines() if line.startswith("(")]
    return Result(seconds, len(steps), plan_cost(steps, domain.read_text(), problem.read_text()))


def lama_first(driver: Path, domain: Path, problem: Path) -> Result:
    digest = hashlib.sha256(domain.read_bytes() + problem.read_bytes()).hexdigest()[:16]
    cache = problem.with_suffix(f".{digest}.json")
    if not cache.exists():
        command = [sys.executable, str(driver), "--alias", "lama-first", str(domain), str(problem)]
        seconds, log = timed(command, problem.parent)
        plan = None if log is None else (problem.parent / "sas_plan").read_text()
        cache.write_text(json.dumps(asdict(result(seconds, plan, domain, problem))))
    return Result(**json.loads(cache.read_text()))


def summary(title: str, pairs: list[tuple[Result, Result]]) -> None:
    both = [(ours, theirs) for ours, theirs in pairs if ours.steps and theirs.steps]
    if not both:
        return
    solved = [sum(pair[side].steps is not None for pair in pairs) for side in (0, 1)]
    print(f"{title}: of {len(pairs)} problems Playact solved {solved[0]} and lama-first {solved[1]}")
    for field in ("seconds", "steps", "cost"):
        values = [(getattr(ours, field), getattr(theirs, field)) for ours, theirs in both]
        mean = geometric_mean(max(ours, 0.001) / theirs for ours, theirs in values)
        total = sum(ours for ours, _ in values) / sum(theirs for _, theirs in values)
        more = sum(ours > theirs for ours, theirs in values)
        print(f"  {field}, relative: geometric mean {mean:.3f}, total {total:.3f}, more on {more} of {len(both)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("playact", type=Path, help="a release build")
    parser.add_argument("driver", type=Path, help="fast-downward.py")
    parser.add_argument("--work", type=Path, default=Path("target/planning"), help="for problems, plans and results")
    parser.add_argument("--seed", default="1")
    parser.add_argument("--only", default="", help="a regular expression for the problems' names, such as depot-[12]")
    args = parser.parse_args()
    work = args.work.resolve() / args.seed
    work.mkdir(parents=True, exist_ok=True)
    groups: dict[str, list[tuple[Result, Result]]] = {"Tuned": [], "Held out": []}
    for pairs, generators in zip(groups.values(), (TUNED, HELD_OUT), strict=True):
        for generate, size in ((generate, size) for generate in generators for size in range(1, 5)):
            name = f"{generate.__name__}-{size}"
            if not re.search(args.only, name):
                continue
            problem = Problem(generate.__name__, f"{name}-{args.seed}")
            generate(problem, size)
            domain, path = DOMAINS / f"{problem.domain}.pddl", work / f"{name}.pddl"
            path.write_text(problem.text())
            seconds, plan = timed([str(args.playact.resolve()), "story", "plan", str(domain), str(path)], work)
            path.with_suffix(".plan").write_text(plan or "")
            pairs.append((result(seconds, plan, domain, path), lama_first(args.driver.resolve(), domain, path)))
            print(f"{name:13} Playact {pairs[-1][0]}   lama-first {pairs[-1][1]}", flush=True)
    for title, pairs in groups.items():
        summary(title, pairs)
    summary("All", [pair for pairs in groups.values() for pair in pairs])


if __name__ == "__main__":
    main()
