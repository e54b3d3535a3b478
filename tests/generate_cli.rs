//! `generate` as a user runs it, and the bundled puzzles that it generated.

mod common;

use std::fs;
use std::path::Path;

use common::command::{CommandOutput, KAKURO, TestDirectory};

fn run_generate(directory: &TestDirectory, arguments: &str) -> CommandOutput {
    directory.cagesat(&["generate"].into_iter().chain(arguments.split(' ')).collect::<Vec<_>>())
}

#[test]
fn the_listed_commands_reproduce_the_bundled_puzzles() {
    let (puzzle_directory, directory) =
        (Path::new(env!("CARGO_MANIFEST_DIR")).join("puzzles"), TestDirectory::new());
    let read =
        |name: &str| fs::read_to_string(puzzle_directory.join(name)).unwrap().replace('\r', "");
    let readme = read("README.md");
    let commands: Vec<_> =
        readme.lines().filter_map(|line| line.strip_prefix("cagesat generate ")).collect();
    assert_eq!(commands.len() + 1, fs::read_dir(&puzzle_directory).unwrap().count());
    for arguments in commands {
        let name = arguments.rsplit(' ').next().unwrap();
        assert_eq!(run_generate(&directory, arguments).exit_code, 0, "{arguments}");
        assert_eq!(directory.read(name), read(name), "{arguments}");
    }
}

#[test]
fn the_printed_seed_gives_the_same_puzzles() {
    let directory = TestDirectory::new();
    let first = run_generate(&directory, "killer --size 6 --count 3");
    let seed = first.stderr.trim().strip_prefix("seed: ").unwrap();
    let second =
        run_generate(&directory, &format!("killer --size 6 --count 3 --seed {seed} --threads 1"));
    assert_eq!(
        (second.lines().len(), second.stdout, second.stderr.as_str()),
        (3, first.stdout, "")
    );
}

#[test]
fn each_output_format_round_trips() {
    let directory = TestDirectory::new();
    for (kind, to) in [("killer", "text"), ("killer", "iss"), ("kakuro", "puzzlink")] {
        run_generate(&directory, &format!("{kind} --count 2 --seed 1 --to {to} -o out"));
        let answers = directory.cagesat(&["solve", "--json", "out"]).lines();
        assert!(answers.len() == 2 && answers.iter().all(|line| line["verdict"] == "unique"));
    }
}

#[test]
fn a_layout_needs_no_sums() {
    let directory = TestDirectory::new();
    let generate_clues = |layout: &str| {
        directory.write("layout.txt", layout);
        let run = run_generate(&directory, "--layout layout.txt --seed 1");
        cagesat::format::read(&run.stdout).unwrap_or_else(|_| panic!("{run:?}")).clues().to_vec()
    };
    let cages = generate_clues("abbc\nadec\nfdee\nffgg\na=? b=? c=? d=? e=? f=? g=?");
    for layout in ["abbc\r\nadec\r\nfdee\r\nffgg", "Mine\n1,2,2,3\n1,4,5,3\n6,4,5,5\n6,6,7,7\n"] {
        assert_eq!(generate_clues(layout), cages, "{layout}");
    }
    let runs = generate_clues("\\ \\ \\ \\\n\\ _ _ \\\n\\ _ _ _\n\\ \\ _ _");
    for layout in ["####\r\n#..#\r#...\n##..\r\n", "Mine\nX X X X\nX _ _ X\nX _ _ _\nX X _ _"] {
        assert_eq!(generate_clues(layout), runs, "{layout}");
    }
    directory.write("layout.txt", "..#\n...\n#..\n");
    run_generate(&directory, "--layout layout.txt")
        .assert_rejected("row 1 and column 1 hold the clues");
}

#[cfg(feature = "print")]
#[test]
fn a_pdf_has_the_puzzles_and_their_solutions() {
    let directory = TestDirectory::new();
    for name in ["generated.pdf", "p.jsonl"] {
        assert_eq!(
            run_generate(&directory, &format!("kakuro --count 3 --seed 1 -o {name}")).exit_code,
            0
        );
    }
    directory.cagesat(&["render", "p.jsonl", "-o", "solved.pdf"]);
    assert!(
        fs::read(directory.path("generated.pdf")).unwrap()
            == fs::read(directory.path("solved.pdf")).unwrap()
    );
}

#[test]
fn an_invalid_request_is_rejected() {
    let directory = TestDirectory::new();
    directory.write("k.txt", KAKURO);
    directory.write("two.txt", format!("{KAKURO}%%\n{KAKURO}"));
    directory.write("empty.txt", "");
    directory.write("bare.json", r#"{"kind":"killer","size":4,"cages":[]}"#);
    for (arguments, expected) in [
        ("killer --size 7", "4, 6, 8, 9, 12 or 16"),
        ("killer --size 9x6", "square"),
        ("killer --size 4 --largest 5", "from 2 to 4"),
        ("killer --count 0", "--count"),
        ("killer --count 2 -o two.svg", "one puzzle"),
        ("kakuro --size 4x9", "5 to 100"),
        ("kakuro --size big", "such as"),
        ("kakuro --largest 2", "from 3 to 9"),
        ("kakuro --size 8x9 --symmetry quarter-turn", "square board"),
        ("kakuro --to iss", "cannot hold a Kakuro"),
        ("kakuro -o nowhere/k.txt", "cannot write"),
        ("killer --layout k.txt", "is a Kakuro"),
        ("killer --from json", "--from requires --layout"),
        ("--layout k.txt --size 9", "cannot be used with"),
        ("--layout two.txt", "one puzzle"),
        ("--layout empty.txt", "empty.txt"),
        ("--layout bare.json", "no cage"),
    ] {
        run_generate(&directory, arguments).assert_rejected(expected);
    }
}

#[test]
fn an_incomplete_run_keeps_its_puzzles_and_the_previous_file() {
    let directory = TestDirectory::new();
    directory.write("one.txt", "\\ 4\\\n\\4 _\n");
    directory.write("out.jsonl", "old");
    let run = run_generate(&directory, "--layout one.txt --count 12 --seed 1 -o out.jsonl");
    assert!(run.exit_code == 1 && run.stderr.contains("only 9 of 12"), "{run:?}");
    assert_eq!(directory.read("out.jsonl"), "old");
    assert_eq!(directory.read("out.jsonl.partial").lines().count(), 9);
}

#[test]
fn an_impossible_grade_ends_by_work_limit_or_timeout() {
    for (timeout_flag, code, expected) in
        [("", 1, "gave up"), (" --timeout 0.001", 3, "time ran out")]
    {
        let run = run_generate(
            &TestDirectory::new(),
            &format!("killer --size 4 --grade extreme --seed 1{timeout_flag}"),
        );
        assert!(
            run.exit_code == code && run.stdout.is_empty() && run.stderr.contains(expected),
            "{run:?}"
        );
    }
}

#[cfg(unix)]
#[test]
fn sigint_leaves_only_complete_puzzles() {
    use std::io::{BufRead, BufReader};

    let directory = TestDirectory::new();
    let mut child = directory.spawn("cagesat", &["generate", "killer", "--count", "1000000"]);
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    let first = lines.next().unwrap();
    common::command::send_signal(&child, "INT");
    assert!(lines.chain([first]).all(|line| cagesat::format::read(&line).is_ok()));
    assert_eq!(CommandOutput::wait_for(child).exit_code, 130);
}
