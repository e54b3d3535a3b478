"""Measures every figure of docs/benchmarks.md in one run, and prints its tables as Markdown.

usage: figures.py ISS_CHECKOUT [SECTION...]

It needs a release build, Node.js, OR-Tools, CaDiCaL, sgt-solo, GNU time, and the corpus and peer
timers in the directory that CAGESAT_SHARED names. A verdict that differs from a peer's is an error.
"""

import json
import os
import random
import shlex
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from statistics import median
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
SHARED = Path(os.environ.get("CAGESAT_SHARED", ROOT.parent / "shared")).resolve()
BINARY = shlex.quote(str(ROOT / "target/release/cagesat"))
WORK_DIRECTORY = ROOT / "target/figures"
GRADES = ["easy", "medium", "hard", "expert", "extreme"]
PUBLISHED_SETS = {
    "killer-daily": "Daily Killers",
    "killer-hard": "Hard Killers",
    "killer-extreme": "Extreme Killers",
    "killer-16": "16x16 Killers",
    "kakuro-daily": "Daily Kakuro",
    "kakuro-hard": "Hard Kakuro",
}
GENERATED_SETS = [
    ("killer", "9", "medium", 200),
    ("killer", "9", "extreme", 100),
    ("killer", "16", "hard", 20),
    ("kakuro", "14", "hard", 200),
    ("kakuro", "30", "extreme", 10),
]

Json = dict[str, Any]


def run_shell(command: str) -> str:
    """Returns the standard output. Exit codes 1 and 3 are answers, and so are 10 and 20."""
    result = subprocess.run(
        command, shell=True, cwd=WORK_DIRECTORY, capture_output=True, text=True, check=False
    )
    if result.returncode not in (0, 1, 3, 10, 20):
        sys.exit(f"{command}: {result.stderr}")
    return result.stdout


def parse_lines(text: str) -> list[Json]:
    return [json.loads(line) for line in text.splitlines()]


def measure_ms(command: str, min_seconds: float = 1.0) -> float:
    """The median wall time of as many runs as fit in `min_seconds`, without a shell."""
    times: list[float] = []
    while not times or sum(times) < min_seconds:
        start = time.perf_counter()
        null = subprocess.DEVNULL
        arguments = shlex.split(command)
        code = subprocess.call(arguments, cwd=WORK_DIRECTORY, stdout=null, stderr=null)
        times.append(time.perf_counter() - start)
        if code == 2:
            sys.exit(f"{command} failed")
    return 1000 * median(times)


def measure_mib(command: str) -> float:
    return int(run_shell(f"/usr/bin/time -f %M {command} 2>&1 >/dev/null").split()[-1]) / 1024


def load_set(name: str) -> list[Json]:
    return parse_lines((SHARED / f"corpus/{name}.jsonl").read_text())


def write_set(puzzles: Iterable[Json], name: str = "set.jsonl") -> str:
    (WORK_DIRECTORY / name).write_text("".join(json.dumps(puzzle) + "\n" for puzzle in puzzles))
    return name


def format_number(value: float) -> str:
    return f"{value:,.0f}" if value >= 10 else f"{value:.2g}"


def print_row(*cells: object) -> None:
    texts = [format_number(cell) if isinstance(cell, float) else str(cell) for cell in cells]
    print("|", " | ".join(texts), "|", flush=True)


def build_solve_command(path: str, thread_count: int = 1) -> str:
    return f"{BINARY} solve --json --threads {thread_count} {path}"


def compare_with_peer(puzzles: list[Json]) -> tuple[str, float, float]:
    """The peer's name, its time and ours, on the puzzles that it finishes."""
    path, tools = write_set(puzzles), shlex.quote(str(SHARED / "tools"))
    checkout = shlex.quote(str(Path(sys.argv[1]).resolve()))
    peer, command = ("ISS", f"node {tools}/iss_time.mjs {checkout} {path}")
    if puzzles[0]["kind"] == "kakuro":
        peer, command = ("CP-SAT", f"{sys.executable} {tools}/baselines.py cpsat {path}")
    rows = zip(puzzles, parse_lines(run_shell(command)), strict=True)
    finished = [(puzzle, answer) for puzzle, answer in rows if answer["verdict"] != "unknown"]
    if len(finished) < len(puzzles):
        print(f"{peer} timed out on {len(puzzles) - len(finished)} of the next row's puzzles")
    command = build_solve_command(write_set(puzzle for puzzle, _ in finished))
    verdicts = [answer["verdict"] for answer in parse_lines(run_shell(command))]
    if verdicts != [answer["verdict"] for _, answer in finished]:
        sys.exit(f"cagesat and {peer} disagree on {WORK_DIRECTORY / path}")
    return peer, sum(answer["ms"] for _, answer in finished), measure_ms(command)


def list_copies(name: str) -> list[list[Json]]:
    """The set as published, transposed and mirrored. ISS's timer cannot transpose 2x3 boxes."""
    settings = f"CAGESAT_VARIANTS=1 CAGESAT_SETS={shlex.quote(str(SHARED))}/corpus/{name}.jsonl"
    run_shell(f"{settings} cargo test --bench speed -- --test library::write_json")
    paths = [ROOT / f"target/tmp/{name}-{copy}.jsonl" for copy in ("transposed", "mirrored")]
    published = load_set(name)
    transposed, mirrored = (parse_lines(path.read_text()) for path in paths)
    pairs = zip(published, transposed, strict=True)
    return [published, [old if old.get("size") == 6 else new for old, new in pairs], mirrored]


def measure_peers() -> None:
    copies = {name: list_copies(name) for name in PUBLISHED_SETS}
    for name, title in PUBLISHED_SETS.items():
        peers, peer_ms, own_ms = zip(*map(compare_with_peer, copies[name]), strict=True)
        ratios = [peer / own for peer, own in zip(peer_ms, own_ms, strict=True)]
        cells = [" / ".join(map(format_number, values)) for values in (peer_ms, own_ms, ratios)]
        print_row(title, len(copies[name][0]), peers[0], *cells)
    for kind, size, grade, count in GENERATED_SETS:
        options = f"--size {size} --grade {grade} --count {count} --seed 20270108"
        puzzles = parse_lines(run_shell(f"{BINARY} generate {kind} {options}"))
        peer, peer_time, own_time = compare_with_peer(puzzles)
        title = f"{kind.title()} {size}x{size}, {grade}"
        print_row(title, count, peer, peer_time, own_time, peer_time / own_time)


def measure_threads() -> None:
    empty = write_set([{"kind": "killer", "size": 9, "cages": []}], "empty.jsonl")
    extreme = [copy for copies in list_copies("killer-extreme") for copy in copies]
    cases = {
        "A batch of 8,100 daily Killers": [write_set(load_set("killer-daily") * 20, "a.jsonl")],
        "A batch of 10,000 daily Kakuro": [write_set(load_set("kakuro-daily") * 20, "b.jsonl")],
        "The 27 extreme Killers and copies, one at a time": [
            write_set([puzzle], f"extreme-{index}.jsonl") for index, puzzle in enumerate(extreme)
        ],
    }
    for title, paths in cases.items():
        one, two = (
            sum(measure_ms(build_solve_command(p, n), 2 / len(paths)) for p in paths)
            for n in (1, 2)
        )
        print_row(title, one, two, one / two)
    one, two = (measure_ms(f"{BINARY} count --limit 5000000 --threads {n} {empty}") for n in (1, 2))
    print_row("Counting 5,000,000 solutions of an empty 9x9", one, two, one / two)


def measure_scale() -> None:
    run_shell("cargo test --bench speed -- --test 'library::write_json::.*(tiled|empty)'")
    killers = load_set("killer-daily")
    print_row("`cagesat --version`", measure_ms(f"{BINARY} --version"), "")
    for title, path in {
        "One daily 9x9 Killer": write_set([p for p in killers if p["size"] == 9][:1], "a.jsonl"),
        "An empty 25x25 Killer": "../tmp/killer-25-empty.jsonl",
        "A 316x316 Kakuro of tiled puzzles": "../tmp/kakuro-316-tiled.jsonl",
        "A 1000x1000 Kakuro of tiled puzzles": "../tmp/kakuro-1000-tiled.jsonl",
        "81,000 daily Killers": write_set(killers * 200, "c.jsonl"),
    }.items():
        print_row(
            title, measure_ms(build_solve_command(path)), measure_mib(build_solve_command(path))
        )


def measure_queries() -> None:
    generator = random.Random(1)
    for name in ("killer-daily", "kakuro-daily", "killer-hard"):
        puzzles = [puzzle for puzzle in load_set(name) if puzzle.get("size", 9) == 9]
        commands = (f"{BINARY} explain --threads 1 {write_set([puzzle])}" for puzzle in puzzles)
        times = [measure_ms(command, 0) for command in commands]
        print_row("`explain`", PUBLISHED_SETS[name], len(times), median(times), max(times))
        for puzzle in puzzles:
            clues = [clue for clue in puzzle.get("cages") or puzzle["runs"] if "sum" in clue]
            clue = generator.choice(clues)
            clue["sum"] = max(1, clue["sum"] + generator.choice([-2, -1, 1, 2]))
        answers = parse_lines(run_shell(f"{BINARY} check --json --threads 1 {write_set(puzzles)}"))
        times = [answer["stats"]["ms"] for answer in answers]
        print_row("`check`", PUBLISHED_SETS[name], len(times), median(times), max(times))


def measure_generation() -> None:
    sizes = [("killer", 9, 200), ("killer", 16, 10), ("kakuro", 14, 100), ("kakuro", 40, 10)]
    for kind, size, count in sizes:
        command = f"{BINARY} generate {kind} --size {size} --count {count} --seed 1 --threads 1"
        times = [measure_ms(f"{command} --grade {grade}") / count for grade in GRADES]
        print_row(f"{kind.title()} {size}x{size}", *times)
    solo = [measure_ms(f"/usr/games/sgt-solo --generate 50 3x3kd{level}") / 50 for level in "biau"]
    print_row("Solo: basic, intermediate, advanced, unreasonable", *solo)


def measure_encodings() -> None:
    run_shell(f"{BINARY} generate killer --grade medium --count 10 --seed 1 -o ten.jsonl")
    solvers = "--solver varisat,splr --external 'cadical -q'"
    print(run_shell(f"{BINARY} compare ten.jsonl --threads 1 {solvers}"))
    for options in ("", "--rules plain --sums adder"):
        export_ms = solver_ms = 0.0
        for puzzle in load_set("killer-hard"):
            export_ms += measure_ms(f"{BINARY} export {write_set([puzzle])} {options} -o f.cnf", 0)
            solver_ms += measure_ms("cadical -q -t 3 f.cnf", 0)
        print_row(options or "Default", export_ms, solver_ms)


def measure_slow_cases() -> None:
    for command, name in [
        ("solve", "slow/sparse16"),
        ("solve", "slow/missing16"),
        ("solve", "slow/tiled25"),
        ("solve", "slow/kakuro-block"),
        ("count", "slow/count-kakuro14"),
        ("check", "slow/check-kakuro30"),
    ]:
        path = write_set(load_set(name)[:8])
        answers = parse_lines(
            run_shell(f"{BINARY} {command} --json --threads 1 --timeout 2 {path}")
        )
        times = [answer["stats"]["ms"] for answer in answers]
        print_row(command, name, len(times), sum(ms >= 2000 for ms in times), median(times))


SECTIONS: dict[str, Callable[[], None]] = {
    "peers": measure_peers,
    "threads": measure_threads,
    "scale": measure_scale,
    "queries": measure_queries,
    "generation": measure_generation,
    "encodings": measure_encodings,
    "slow": measure_slow_cases,
}

if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    WORK_DIRECTORY.mkdir(parents=True, exist_ok=True)
    for section in sys.argv[2:] or SECTIONS:
        print(f"\n## {section}\n", flush=True)
        SECTIONS[section]()
