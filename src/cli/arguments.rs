//! Derives command-line flags from the fields of a request.
//!
//! Invariant: flags become a request by deserialization, so they get the library's defaults and
//! validation.

use cagesat::report::{Choice, OptionSet, OptionSpec, ValueType};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};
use serde_json::{Number, Value};

use super::messages::format_flags;

/// A request, with a flag for each of its options.
pub struct RequestArgs<R>(pub R);

impl<R: OptionSet> Args for RequestArgs<R> {
    fn augment_args(command: Command) -> Command {
        command.args(R::list_options().into_iter().map(build_flag))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<R: OptionSet> FromArgMatches for RequestArgs<R> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let fields =
            R::list_options().into_iter().filter_map(|OptionSpec { name, value_type, .. }| {
                let value = match value_type {
                    ValueType::Boolean => matches.get_flag(&name).into(),
                    ValueType::List(_) => matches.get_many::<Value>(&name)?.cloned().collect(),
                    _ => matches.get_one::<Value>(&name)?.clone(),
                };
                Some((name, value))
            });
        let request = serde_json::from_value(fields.collect());
        request.map(Self).map_err(|error| clap::Error::raw(ErrorKind::InvalidValue, error))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|parsed| *self = parsed)
    }
}

fn build_flag(OptionSpec { name, description, value_type }: OptionSpec) -> Arg {
    let help = format_flags(description.trim().trim_end_matches('.'));
    let flag = Arg::new(&name).long(&name).help(help);
    let value_name = match name.as_str() {
        "from" | "to" => "FORMAT".into(),
        "sums" | "at-most-one" => "ENCODING".into(),
        name => name.to_uppercase(),
    };
    match value_type {
        ValueType::Boolean => flag.action(ArgAction::SetTrue),
        ValueType::Integer => {
            flag.value_name("N").value_parser(|text: &str| text.parse::<u64>().map(Value::from))
        }
        ValueType::Seconds => flag.value_name("SECONDS").value_parser(parse_seconds),
        ValueType::Text => {
            flag.value_name(value_name).value_parser(|text: &str| text.parse().map(Value::String))
        }
        ValueType::Choice(choices) => {
            flag.value_name(value_name).value_parser(build_parser(choices))
        }
        ValueType::List(choices) => (flag.value_name("LIST").value_parser(build_parser(choices)))
            .value_delimiter(',')
            .action(ArgAction::Append),
    }
}

/// JSON has no infinity, so `inf` becomes the largest number.
fn parse_seconds(text: &str) -> Result<Value, &'static str> {
    let number = text.parse().ok().and_then(|n: f64| Number::from_f64(n.clamp(0.0, f64::MAX)));
    number.map(Value::Number).ok_or("expected a number of seconds above 0, such as 2.5")
}

fn build_parser(choices: Vec<Choice>) -> impl TypedValueParser<Value = Value> {
    let values = choices.into_iter().map(|Choice { name, spellings, description }| {
        let aliases = spellings.iter().copied().filter(|&spelling| spelling != name);
        PossibleValue::new(&name).aliases(aliases).help(description.trim_end_matches('.'))
    });
    PossibleValuesParser::new(values).map(|name| name.to_lowercase().into())
}
