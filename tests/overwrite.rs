//! No command writes over one of its inputs, or over an earlier partial output.

#![cfg(unix)]

mod common;

use common::command::{
    BINARY, CommandOutput, KAKURO, NO_AUXILIARY_KAKURO, TestDirectory, format_kakuro_answer,
};

/// Runs `script` in a shell in which `cagesat` is the binary under test.
fn run_script(directory: &TestDirectory, script: &str) -> CommandOutput {
    // The file size limit ends a run that reads its own output.
    let script = format!("ulimit -f 2000; cagesat() {{ \"$0\" \"$@\"; }}; {script}");
    directory.run("sh", &["-c", &script, BINARY])
}

fn create_directory() -> TestDirectory {
    let directory = TestDirectory::new();
    directory.write("in.txt", KAKURO);
    directory.write("other.txt", KAKURO);
    directory
}

#[track_caller]
fn assert_conflict(directory: &TestDirectory, script: &str, output_name: &str, input_name: &str) {
    let (content, entry_count) = (directory.read("in.txt"), directory.count_entries("."));
    let expected =
        format!("the output ({output_name}) is the same file as an input ({input_name})");
    run_script(directory, script).assert_rejected(&expected);
    assert_eq!((directory.read("in.txt"), directory.count_entries(".")), (content, entry_count));
}

#[test]
fn every_command_rejects_an_output_that_is_an_input() {
    let directory = create_directory();
    for command in [
        "solve",
        "solve other.txt",
        "count",
        "check",
        "explain",
        "explain other.txt --progress",
        "generate --layout",
        "convert",
        "render",
        "export",
        "compare",
        "decode",
        "decode other.txt",
    ] {
        let script = format!("cagesat {command} in.txt");
        assert_conflict(&directory, &format!("{script} -o in.txt"), "in.txt", "in.txt");
        assert_conflict(&directory, &format!("{script} >>in.txt"), "standard output", "in.txt");
    }
}

#[test]
fn links_and_other_spellings_are_the_same_file() {
    let directory = create_directory();
    assert_eq!(
        run_script(&directory, "ln in.txt hard; ln -s in.txt soft; ln -s . here").exit_code,
        0
    );
    let absolute = directory.path("in.txt").display().to_string();
    for alias in ["hard", "soft", "here/in.txt", "./in.txt", "tmp/../in.txt", &absolute] {
        assert_conflict(&directory, &format!("cagesat solve in.txt -o '{alias}'"), alias, "in.txt");
        assert_conflict(&directory, &format!("cagesat solve '{alias}' -o in.txt"), "in.txt", alias);
    }
}

#[test]
fn redirected_streams_are_the_same_file() {
    let directory = create_directory();
    for (arguments, output_name, input_name) in [
        ("solve - -o in.txt <in.txt", "in.txt", "standard input"),
        ("solve - <in.txt >>in.txt", "standard output", "standard input"),
        ("solve in.txt -o - >>in.txt", "standard output", "in.txt"),
        ("solve in.txt -o /dev/stdout >>in.txt", "/dev/stdout", "in.txt"),
        ("solve /dev/stdin -o in.txt <in.txt", "in.txt", "/dev/stdin"),
        ("decode other.txt -o in.txt <in.txt", "in.txt", "standard input"),
        ("explain other.txt --progress - -o in.txt <in.txt", "in.txt", "standard input"),
        ("certify in.txt -o proof >>in.txt", "standard output", "in.txt"),
    ] {
        assert_conflict(&directory, &format!("cagesat {arguments}"), output_name, input_name);
    }
    assert_eq!(run_script(&directory, "cagesat solve in.txt 2>>in.txt").exit_code, 2);
    let appended = directory.read("in.txt").replace(KAKURO, "");
    assert!(appended.contains("(standard error)") && appended.lines().count() == 1, "{appended}");
}

#[test]
fn certify_rejects_an_output_that_is_its_input() {
    for name in ["solution.json", "blocked.cnf", "blocked.drat"] {
        let directory = create_directory();
        directory.write(name, KAKURO);
        let script = format!("cagesat certify {name} -o .");
        assert_conflict(&directory, &script, &format!("./{name}"), name);
        directory.cagesat(&["certify", name, "-o", "missing/.."]).assert_rejected("`..` follows");
        assert_eq!(directory.read(name), KAKURO);
    }
}

#[test]
fn devices_pipes_and_unused_streams_do_not_conflict() {
    let directory = create_directory();
    directory.cagesat(&["export", NO_AUXILIARY_KAKURO, "--rules=plain", "-o", "f.cnf"]);
    directory.write("answer", format_kakuro_answer([1, 2, 2, 1]));
    for script in [
        "cagesat solve in.txt -o /dev/null </dev/null >/dev/null 2>/dev/null; cagesat solve in.txt",
        "cat in.txt | cagesat solve - | cat",
        "cagesat solve in.txt -o out <out; cat out",
        "cagesat solve in.txt -o out >>in.txt; cat out",
        "mkfifo input; cat in.txt >input & cagesat solve input -o out; cat out",
        "mkfifo output; cat output & cagesat solve in.txt -o output; wait",
        "cagesat certify in.txt -o . >/dev/null; cagesat certify in.txt -o .",
        "cagesat decode f.cnf -o out <answer; cat out",
    ] {
        directory.write("out", "old");
        let run = run_script(&directory, &format!("set -e; {script}"));
        assert!(
            run.exit_code == 0 && run.stderr.is_empty() && run.stdout.contains('┃'),
            "{script}: {run:?}"
        );
    }
    let run = run_script(&directory, "cagesat solve /dev/null -o /dev/null");
    assert!(!run.stderr.contains("same file"), "{run:?}");
}

#[test]
fn partial_output_takes_an_unused_name() {
    let directory = create_directory();
    directory.write("out", "old");
    directory.write("out.partial", KAKURO);
    std::os::unix::fs::symlink("missing", directory.path("out.partial.2")).unwrap();
    for expected in ["out.partial.3", "out.partial.4"] {
        let run = directory.cagesat(&["solve", "out.partial", "{}", "-o", "out"]);
        assert!(run.exit_code == 2 && run.stderr.trim_end().ends_with(expected), "{run:?}");
        assert!(directory.read(expected).contains("Unique"));
    }
    assert_eq!([directory.read("out"), directory.read("out.partial")], ["old", KAKURO]);
    assert!(!directory.path("missing").exists());
}
