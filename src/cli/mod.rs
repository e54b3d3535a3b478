//! The command line: arguments, files, signals and the progress bar, over [`cagesat::report`].
//!
//! Invariant: answers go to the output in input order, and all else goes to standard error.

mod arguments;
mod batch;
mod commands;
mod generate;
mod input;
mod man;
mod memory_limit;
mod messages;
mod output;
mod overwrite;
mod signals;
mod staging;
mod writer;

use cagesat::report::{CheckRequest, CountRequest, ErrorReport, SolveRequest};
use clap::{CommandFactory, FromArgMatches, Parser};

use commands::{PuzzleArgs, SearchArgs};

const EXIT_CODES: &str = "Exit codes: 0 success; 1 a puzzle has no solution or, for check and \
                          certify, is not unique; 2 invalid usage or input; 3 timeout.";

/// Solves Killer Sudoku and Kakuro with SAT techniques, and proves solutions unique.
#[derive(Parser)]
#[command(version, defer = true, after_help = EXIT_CODES, max_term_width = 100)]
enum Command {
    /// Solve puzzles, and determine whether each solution is unique
    Solve(SearchArgs<SolveRequest>),
    /// Count or list the solutions of puzzles
    Count(SearchArgs<CountRequest>),
    /// Check whether puzzles are unique and, if not, show why and how to repair them
    #[command(after_help = EXIT_CODES)]
    Check(PuzzleArgs<CheckRequest>),
    /// Solve puzzles step by step with human techniques and grade them, or give a hint
    Explain(commands::ExplainArgs),
    /// Generate unique puzzles of a chosen grade
    Generate(generate::GenerateArgs),
    /// Convert puzzles to another format
    Convert(commands::ConvertArgs),
    /// Render puzzles as SVG, PNG or PDF
    Render(commands::RenderArgs),
    /// Export a puzzle as a DIMACS, OPB or LP formula for an external solver
    Export(commands::ExportArgs),
    /// Decode a SAT solver's answer to an exported formula into a verified grid
    Decode(commands::DecodeArgs),
    /// Write a DRAT proof of uniqueness that an external checker can verify
    Certify(commands::CertifyArgs),
    /// Compare the formula size and solving time of each encoding with each solver
    Compare(commands::CompareArgs),
    /// Print the JSON Schema of a puzzle
    Schema,
    /// Print a completion script for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the manual page, as roff
    Man,
}

impl Command {
    /// Returns the exit code.
    fn run(self) -> Result<u8, ErrorReport> {
        let print = |bytes: &[u8]| output::save(None, bytes).map(|()| 0);
        match self {
            Self::Solve(SearchArgs { mut args, external }) => {
                args.request.0.backend.external = external;
                args.run()
            }
            Self::Count(SearchArgs { mut args, external }) => {
                args.request.0.backend.external = external;
                args.run()
            }
            Self::Check(args) => args.run(),
            Self::Explain(args) => args.run(),
            Self::Generate(args) => args.run(),
            Self::Convert(args) => args.run(),
            Self::Render(args) => args.run(),
            Self::Export(args) => args.run(),
            Self::Decode(args) => args.run(),
            Self::Certify(args) => args.run(),
            Self::Compare(args) => args.run(),
            Self::Schema => print((cagesat::format::json_schema() + "\n").as_bytes()),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Self::command(), "cagesat", &mut script);
                print(&script)
            }
            Self::Man => print(&man::render_page(Self::command())?),
        }
    }
}

/// Runs the process's command line, and returns the exit code.
pub fn run() -> u8 {
    let matches = Command::command().get_matches();
    let command = Command::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let check = |(name, arguments)| overwrite::check_outputs(name, arguments);
    let result = matches.subcommand().map_or(Ok(()), check).and_then(|()| command.run());
    result.unwrap_or_else(|error| messages::get_exit_code(messages::print_error(error)))
}
