//! `convert`, `render` and the schema, completions and man commands, as a user runs them.

mod common;

use common::command::{CommandOutput, KAKURO, KILLER, cagesat as run};
use serde_json::{Value, json};

const TITLE: &str = "=1 <b> & \"c\" (d\\";

#[test]
fn a_converted_puzzle_round_trips_as_an_argument() {
    for (puzzle, to) in
        [(KILLER, "iss"), (KILLER, "fpuzzles"), (KAKURO, "puzzlink"), (KAKURO, "csv")]
    {
        let CommandOutput { exit_code: code, stdout: text, .. } =
            run(&["convert", puzzle, "--to", to]);
        assert_eq!(code, 0);
        assert_eq!(run(&["convert", text.trim()]), run(&["convert", puzzle]), "{to}");
    }
    run(&["convert", KAKURO, "--to", "iss"]).assert_rejected("cannot hold a Kakuro");
}

#[test]
fn unknown_rules_in_prose_require_ignore_rules_text() {
    let puzzle =
        json!({"size": 4, "ruleset": "Kings differ.", "grid": vec![vec![json!({}); 4]; 4]});
    for command in ["solve", "count", "convert", "render", "export"] {
        let CommandOutput { exit_code: code, stderr: err, .. } =
            run(&[command, &puzzle.to_string()]);
        assert!(code == 2 && err.contains("Kings differ.") && err.contains("--ignore-rules-text"));
        assert_eq!(
            run(&[command, &puzzle.to_string(), "--ignore-rules-text"]).exit_code,
            0,
            "{command}"
        );
    }
    for (command, expected_code) in
        [(["certify", "-o", "."], 1), (["compare", "--solver", "native"], 0)]
    {
        let run = |extra_arguments: &[&str]| run(&[&command, extra_arguments].concat());
        let CommandOutput { exit_code: code, stderr: err, .. } = run(&[&puzzle.to_string()]);
        assert!(code == 2 && err.contains("Kings differ.") && err.contains("--ignore-rules-text"));
        assert_eq!(
            run(&[&puzzle.to_string(), "--ignore-rules-text"]).exit_code,
            expected_code,
            "{command:?}"
        );
    }
}

#[test]
fn a_title_is_escaped_in_svg_and_csv() {
    let puzzle = format!("title: {TITLE}\n{KILLER}r1c1=1");
    let svg = run(&["render", "--solution", &puzzle]).stdout;
    assert!(svg.contains(">=1 &lt;b&gt; &amp; \"c\" (d\\</text>"), "{svg}");
    assert_eq!(svg.matches("</text>").count(), 1 + 7 + 16);
    let csv = run(&["convert", "--to", "csv", &puzzle]).stdout;
    assert!(csv.starts_with("\"title: =1 <b> & \"\"c\"\" (d\\\"\n"), "{csv}");
}

#[cfg(feature = "print")]
#[test]
fn the_extension_selects_the_image_format() {
    let directory = tempfile::tempdir().unwrap();
    let render = |name: &str, args: &[&str]| {
        let path = directory.path().join(name);
        let code = run(&[&["render", "-o", path.to_str().unwrap()], args].concat()).exit_code;
        (code, String::from_utf8_lossy(&std::fs::read(path).unwrap_or_default()).into_owned())
    };
    assert!(render("a.PNG", &[KAKURO]).1.contains("PNG\r\n"));
    assert!(render("a.pdf", &[KAKURO]).1.contains("/Count 1/"));
    assert!(render("b.pdf", &[KAKURO, KILLER]).1.contains("/Count 3/"));
    assert!(render("c.pdf", &[KAKURO, KILLER, "--no-solution"]).1.contains("/Count 2/"));
    assert_eq!(render("a.svg", &[KAKURO, KILLER]), (2, String::new()));
    assert_eq!(render("a.gif", &[KAKURO]), (2, String::new()));
    assert_eq!(render("b.svg", &[&KAKURO.replace('7', "8"), "--solution"]), (1, String::new()));
}

#[cfg(feature = "print")]
#[test]
#[ignore = "needs pdftotext"]
fn a_pdf_holds_its_title_as_text() {
    let directory = common::command::TestDirectory::new();
    directory.cagesat(&["render", &format!("title: {TITLE}\n{KILLER}"), KAKURO, "-o", "a.pdf"]);
    assert_eq!(directory.run("pdftotext", &["a.pdf", "-"]).stdout.matches(TITLE).count(), 2);
}

#[test]
fn a_wide_kakuro_lists_its_sums() {
    let wide = KAKURO.replace('\n', &format!("{}\n", " \\".repeat(40)));
    assert!(run(&["solve", &wide]).stdout.contains("r1:  c2=4\\  c3=6\\\nr2:  c1=\\3\n"));
}

#[test]
fn schema_completions_and_man_page_are_printed() {
    let schema: Value = serde_json::from_str(&run(&["schema"]).stdout).unwrap();
    for puzzle in [KILLER, KAKURO] {
        let written: Value = serde_json::from_str(&run(&["convert", puzzle]).stdout).unwrap();
        assert!(
            written.as_object().unwrap().keys().all(|key| schema["properties"][key].is_object())
        );
    }
    assert_eq!(schema["additionalProperties"], false);
    assert!(run(&["completions", "bash"]).stdout.contains("--ignore-rules-text"));
    assert!(run(&["man"]).stdout.contains(".SH \"CAGESAT RENDER\""));
}
