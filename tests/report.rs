//! `cagesat::report` gives the binary's JSON, text and status, and rejects invalid requests.
//! `cagesat::parallel` preserves order and bounds memory.

mod common;

use std::ops::ControlFlow::{Break, Continue};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

use cagesat::format::Entries;
use cagesat::parallel::{PanicError, Task, map_ordered};
use cagesat::report::{self, *};
use cagesat::{CancellationToken, Options};
use common::command::{
    AMBIGUOUS, CommandOutput, KAKURO, KILLER, NO_AUXILIARY_KAKURO, TestDirectory, UNSOLVABLE,
    format_kakuro_answer,
};
use itertools::Itertools;
use regex_lite::Regex;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

const EMPTY_4X4: &str = r#"{"kind":"killer","id":"a\"solutions\":[","size":4,"cages":[]}"#;
const INVALID: &str = r#"{"kind":"killer","id":"bad","size":4,"cages":[{"cells":["r9c9"]}]}"#;

fn parse_request<R: DeserializeOwned>(fields: Value) -> R {
    serde_json::from_value(fields).unwrap()
}

fn remove_times(text: &str) -> String {
    Regex::new(r#""ms":[0-9.]+|\([0-9.]+ m?s\)"#).unwrap().replace_all(text, "").into()
}

fn format_line(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap() + "\n"
}

/// Runs the binary with `arguments`, and with a flag for each of `fields`.
fn run_binary(directory: &TestDirectory, arguments: &str, fields: &Value) -> CommandOutput {
    let flags = fields.as_object().unwrap().iter().map(|(name, value)| match value {
        Value::Bool(true) => format!("--{name}"),
        value => format!("--{name}={}", value.to_string().replace(['"', '[', ']'], "")),
    });
    directory
        .cagesat(&format!("{arguments} {}", flags.format(" ")).split_whitespace().collect_vec())
}

fn create_input(puzzles: &[&str]) -> (TestDirectory, String) {
    let (directory, input) = (TestDirectory::new(), puzzles.join("\n%%\n"));
    directory.write("input", &input);
    (directory, input)
}

fn get_exit_code(status: Status) -> i32 {
    [Status::Success, Status::NoSolution, Status::Error, Status::Timeout]
        .iter()
        .position(|&candidate| candidate == status)
        .unwrap() as i32
}

#[track_caller]
fn assert_same_json<R: Request + DeserializeOwned>(command: &str, fields: Value, puzzles: &[&str]) {
    let (directory, input) = create_input(puzzles);
    let expected = run_binary(&directory, &format!("{command} input --json"), &fields);
    let (mut lines, mut status) = (String::new(), Status::Success);
    for result in report::run(&parse_request::<R>(fields), &input, None).unwrap() {
        lines += &result.as_ref().map_or_else(format_line, format_line);
        status = status.max(result.map_or_else(|error| error.error.get_status(), |r| r.status()));
    }
    let advice = Regex::new(r" `cagesat check` shows [a-z ]+\.").unwrap();
    assert_eq!(remove_times(&lines), remove_times(&advice.replace_all(&expected.stdout, "")));
    assert_eq!(get_exit_code(status), expected.exit_code);
}

#[track_caller]
fn assert_same_text<R: Request + DeserializeOwned>(command: &str, fields: Value, puzzles: &[&str]) {
    let (directory, input) = create_input(puzzles);
    let expected = run_binary(&directory, &format!("{command} input"), &fields);
    let results = report::run(&parse_request::<R>(fields), &input, None).unwrap();
    let text =
        results.into_iter().map(|result| result.unwrap().to_text(Default::default())).join("\n");
    assert_eq!(remove_times(&text), remove_times(&expected.stdout));
}

fn get_request_error<R: Request + DeserializeOwned>(fields: Value) -> RequestError {
    report::run(&parse_request::<R>(fields), KAKURO, None).unwrap_err()
}

fn generate_reports(fields: Value) -> Result<Vec<Report>, Error> {
    let request: GenerateRequest = parse_request(fields);
    let (options, mut reports) = (request.common.build_options()?, Vec::new());
    let generator = request.build_generator(None, &options, &Wording::NEUTRAL);
    generator.map_err(|report| *report.error)?.run(&options, |report| reports.push(report))?;
    Ok(reports)
}

#[test]
fn batch_commands_match_the_json_of_the_binary() {
    let batch = [KILLER, INVALID, AMBIGUOUS, EMPTY_4X4, UNSOLVABLE, KAKURO];
    for puzzles in [&batch[..], &[KAKURO], &[UNSOLVABLE]] {
        for fields in [json!({}), json!({"first": true, "at-most-one": "ladder", "threads": 2})] {
            assert_same_json::<SolveRequest>("solve", fields, puzzles);
        }
        for fields in [json!({}), json!({"list": true, "limit": 3})] {
            assert_same_json::<CountRequest>("count", fields, puzzles);
        }
        assert_same_json::<CheckRequest>("check", json!({"spare": true, "threads": 1}), puzzles);
        for fields in [json!({}), json!({"summary": true}), json!({"hint": true, "stage": "where"})]
        {
            assert_same_json::<ExplainRequest>("explain", fields, puzzles);
        }
        let fields = json!({"solver": ["native", "varisat"], "sums": ["bdd"], "timeout": 60});
        assert_same_json::<CompareRequest>("compare", fields, puzzles);
    }
}

#[test]
fn buffered_text_matches_the_text_of_the_binary() {
    assert_same_text::<SolveRequest>("solve", json!({}), &[KILLER, AMBIGUOUS, EMPTY_4X4]);
    assert_same_text::<CountRequest>("count", json!({"list": true}), &[KAKURO, AMBIGUOUS]);
    assert_same_text::<CheckRequest>("check", json!({}), &[KAKURO, AMBIGUOUS, UNSOLVABLE]);
    for fields in [json!({}), json!({"all": true}), json!({"hint": true})] {
        assert_same_text::<ExplainRequest>("explain", fields, &[KILLER, KAKURO]);
    }
    assert_same_text::<ConvertRequest>("convert", json!({"to": "iss"}), &[KILLER]);
    for fields in [json!({"block": true, "sums": "adder"}), json!({"to": "lp"})] {
        assert_same_text::<ExportRequest>("export", fields, &[KAKURO]);
    }
}

#[test]
fn render_and_generate_match_the_binary() {
    let (directory, input) = create_input(&[KILLER]);
    let request: RenderRequest = parse_request(json!({"solution": true}));
    let pages: Vec<_> =
        report::run(&request, &input, None).unwrap().into_iter().try_collect().unwrap();
    let expected = directory.cagesat(&["render", "input", "--solution"]).stdout;
    assert_eq!(request.to.render(&pages).unwrap(), expected.as_bytes());

    let generate_lines =
        |fields| generate_reports(fields).unwrap().iter().map(format_line).join("");
    let mut fields = json!({"size": 6, "count": 5, "seed": 3, "threads": 1});
    let expected = run_binary(&directory, "generate killer", &fields).stdout;
    (fields["kind"], fields["threads"]) = (json!("killer"), json!(3));
    assert_eq!((generate_lines(fields), 5), (expected.clone(), expected.lines().count()));
    let expected = directory.cagesat(&["generate", "--layout=input", "--seed=1"]).stdout;
    assert_eq!(generate_lines(json!({"layout": KILLER, "seed": 1})), expected);
}

#[test]
fn decode_and_certify_match_the_binary() {
    let (directory, input) = create_input(&[NO_AUXILIARY_KAKURO]);
    let formula = directory.cagesat(&["export", "input", "--rules=plain"]).stdout;
    directory.write("formula", &formula);
    for answer in [format_kakuro_answer([1, 2, 2, 1]), "s UNSATISFIABLE\n".into()] {
        directory.write("answer", &answer);
        let expected = directory.cagesat(&["decode", "formula", "answer", "--json"]);
        let request: DecodeRequest = parse_request(json!({}));
        let report = request.decode(formula.as_bytes(), answer.as_bytes(), "answer").unwrap();
        assert_eq!(
            (format_line(&report), get_exit_code(report.status())),
            (expected.stdout, expected.exit_code)
        );
    }

    let request: CertifyRequest = parse_request(json!({}));
    let options = request.build_options().unwrap();
    let mut context = Context::new(&options);
    context.text.wording = &Wording { certificate_directory: "proof", ..Wording::NEUTRAL };
    let entry = Entries::new("input", input.as_bytes(), None).next().unwrap();
    let mut outputs = [Vec::new(), Vec::new(), Vec::new()];
    let report = request.common.with_reading(&entry, context.text.wording, |reading| {
        request.certify(reading, &context, outputs.each_mut())
    });
    let expected = directory.cagesat(&["certify", "input", "-o", "proof", "--json"]).stdout;
    assert_eq!(format_line(&report.unwrap()), expected);
    let files =
        cagesat::formula::CERTIFICATE_FILES.map(|name| directory.read(&format!("proof/{name}")));
    assert_eq!(outputs, files.map(String::into_bytes));
}

#[test]
fn requests_round_trip_and_reject_commands_paths_and_unknown_keys() {
    fn check_request<R: Serialize + DeserializeOwned + Default + PartialEq + std::fmt::Debug>() {
        assert_eq!(parse_request::<R>(json!({})), R::default());
        assert_eq!(parse_request::<R>(json!(R::default())), R::default());
        for key in ["external", "output", "json", "common", "backend", "timeuot"] {
            let error = serde_json::from_value::<R>(json!({key: "x"})).unwrap_err();
            assert!(error.to_string().starts_with("unknown field"), "{key}: {error}");
        }
    }
    check_request::<SolveRequest>();
    check_request::<CountRequest>();
    check_request::<CheckRequest>();
    check_request::<ExplainRequest>();
    check_request::<GenerateRequest>();
    check_request::<ConvertRequest>();
    check_request::<RenderRequest>();
    check_request::<ExportRequest>();
    check_request::<DecodeRequest>();
    check_request::<CertifyRequest>();
    check_request::<CompareRequest>();
    let request: CountRequest =
        parse_request(json!({"ignore_rules_text": true, "at_most_one": "ladder"}));
    assert_eq!(request, parse_request(json!({"ignore-rules-text": true, "at-most-one": "ladder"})));
    assert_eq!(request.limit, 1_000_000);
}

#[test]
fn invalid_requests_give_typed_errors() {
    use RequestError::*;
    for (name, value) in [("timeout", 0), ("timeout", -1), ("threads", 0), ("threads", 1025)] {
        let error = get_request_error::<CheckRequest>(json!({name: value}));
        assert!(matches!(error, InvalidValue(option, _) if option == name), "{error}");
    }
    let cases = [
        (
            get_request_error::<SolveRequest>(json!({"solver": "native", "sums": "bdd"})),
            NativeEncoding,
        ),
        (
            get_request_error::<CompareRequest>(json!({"solver": ["native"], "sums": ["bdd"]})),
            NativeEncoding,
        ),
        (get_request_error::<ExportRequest>(json!({"to": "opb", "sums": "bdd"})), LinearEncoding),
        (get_request_error::<ExplainRequest>(json!({"stage": "where"})), Requires("stage", "hint")),
        (
            get_request_error::<ExplainRequest>(json!({"all": true, "progress": ""})),
            Conflict("all", "progress"),
        ),
        (
            get_request_error::<RenderRequest>(json!({"solution": true, "no-solution": true})),
            Conflict("no-solution", "solution"),
        ),
    ];
    cases.iter().for_each(|(error, expected)| assert_eq!(error, expected));
    for (fields, expected) in [
        (json!({"layout": KAKURO, "size": "9"}), Conflict("layout", "size")),
        (json!({"layout": KAKURO, "kind": "killer"}), LayoutKind("Kakuro", "Killer")),
        (json!({"layout": format!("{KAKURO}%%\n{KAKURO}")}), MultiplePuzzles),
        (json!({"kind": "killer", "count": 0}), InvalidValue("count", "at least 1")),
    ] {
        assert!(
            matches!(generate_reports(fields), Err(Error::Request(error)) if error == expected)
        );
    }
    assert!(matches!(ImageFormat::Svg.render(&[]), Err(Error::Request(PageCount))));
    let request: ExplainRequest = parse_request(json!({"progress": "1"}));
    let result = report::run(&request, KAKURO, None).unwrap().remove(0);
    assert!(matches!(result.unwrap_err().error.as_ref(), Error::Progress(_)));
}

#[test]
fn neutral_text_names_no_flag_or_command() {
    fn get_text<R: Request + DeserializeOwned>(fields: Value, input: &str) -> String {
        let result = report::run(&parse_request::<R>(fields), input, None).unwrap().remove(0);
        result.map_or_else(|error| error.to_text(), |report| report.to_text(Default::default()))
    }
    let prose = json!({"size": 4, "ruleset": "Kings differ.", "grid": vec![vec![json!({}); 4]; 4]});
    for (text, expected) in [
        (get_text::<SolveRequest>(json!({}), UNSOLVABLE), "No solution"),
        (get_text::<SolveRequest>(json!({}), &prose.to_string()), "Kings differ."),
        (
            get_text::<SolveRequest>(json!({"ignore-rules-text": true}), &prose.to_string()),
            "Multiple",
        ),
        (get_text::<CountRequest>(json!({"limit": 1}), AMBIGUOUS), "that is the limit"),
        (get_text::<ExplainRequest>(json!({}), AMBIGUOUS), "not unique"),
        (get_text::<ExplainRequest>(json!({"hint": true, "stage": "where"}), KAKURO), "next stage"),
    ] {
        assert!(
            text.contains(expected) && !text.contains(" --") && !text.contains("cagesat"),
            "{text}"
        );
    }
}

#[test]
fn a_cancelled_run_reports_every_puzzle() {
    let cancel = CancellationToken::default();
    cancel.cancel();
    let input = r#"{"kind":"killer","size":9,"cages":[]}"#.to_owned() + "\n";
    let request = CountRequest { limit: 0, ..Default::default() };
    let results = report::run(&request, &input.repeat(3), Some(cancel)).unwrap();
    assert_eq!(results.len(), 3);
    for report in results.into_iter().map(Result::unwrap) {
        let text = report.to_text(TextOptions { is_cancelled: true, ..Default::default() });
        assert!(
            report.status() == Status::Timeout && text.contains("the run was stopped"),
            "{text}"
        );
    }
}

#[test]
fn a_panic_is_reported_at_its_entry() {
    let entry = Entries::new("input", EMPTY_4X4.as_bytes(), None).next().unwrap();
    let result: Result<Options, _> =
        CommonOptions::default().with_reading(&entry, &Wording::NEUTRAL, |_| panic!("expected"));
    assert_eq!(
        json!(result.unwrap_err()),
        json!({"id": "a\"solutions\":[", "error": "input:1: internal error"})
    );
}

#[test]
fn map_ordered_preserves_order_and_isolates_panics() {
    for thread_count in [0, 1, 4] {
        let mut results = Vec::new();
        let work = |item: u64, _: &Task| {
            std::thread::sleep(Duration::from_micros(item * 37 % 500));
            assert_ne!(item, 7, "expected");
            item
        };
        map_ordered(0..100, thread_count, None, work, |result| {
            results.push(result);
            Continue(())
        });
        assert_eq!(
            results,
            (0..100).map(|n| if n == 7 { Err(PanicError) } else { Ok(n) }).collect_vec()
        );
    }
}

#[test]
fn map_ordered_bounds_the_results_behind_a_slow_item() {
    let (started_count, mut first_result) = (AtomicUsize::new(0), None);
    let work = |item: u64, task: &Task| {
        started_count.fetch_add(1, SeqCst);
        task.set_result_bytes(1 << 20);
        if item == 0 {
            std::thread::sleep(Duration::from_millis(200));
        }
    };
    map_ordered(0.., 4, None, work, |result| {
        first_result = Some(result);
        Break(())
    });
    // 32 MiB of pending results, and one item for each thread.
    assert!(first_result == Some(Ok(())) && started_count.load(SeqCst) <= 32 + 4);
}

#[test]
fn map_ordered_streams_in_order_and_stops_on_cancellation() {
    let (cancel, streamed) = (CancellationToken::default(), std::sync::Mutex::new(Vec::new()));
    let work = |item: usize, task: &Task| {
        task.wait_until_next();
        streamed.lock().unwrap().push(item);
        if item == 50 {
            cancel.cancel();
        }
    };
    map_ordered(0.., 4, Some(&cancel), work, |_| Continue(()));
    let streamed = streamed.into_inner().unwrap();
    assert!((51..=54).contains(&streamed.len()) && streamed.iter().copied().eq(0..streamed.len()));
}

#[test]
fn map_ordered_propagates_a_panic_in_the_consumer() {
    let run =
        || map_ordered(0.., 4, None, |_, task| task.wait_until_next(), |_| panic!("expected"));
    assert!(std::panic::catch_unwind(run).is_err());
}
