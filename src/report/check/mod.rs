//! The check command.

mod text;

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::ser::{Serialize, SerializeMap, Serializer};

use super::reflection::define_request;
use super::{Body, Context, Report, Request, Result, Status};
use crate::Verdict;
use crate::diagnose::{self, Diagnosis, Finding, simple_cause};
use crate::format::Reading;

define_request! {
    /// Determines whether puzzles are unique and, if not, why and how to repair them.
    pub struct CheckRequest {
        /// For a unique puzzle, list the redundant sums and givens; any one can be removed.
        pub spare: bool,
    }
}

#[derive(Clone, Debug)]
pub struct CheckBody {
    pub diagnosis: Diagnosis,
    /// The simple causes of the conflict alone and of the whole puzzle, which may differ.
    causes: Vec<String>,
    is_spare_requested: bool,
}

impl Request for CheckRequest {
    fn answer(&self, reading: Reading, context: &Context) -> Result<Report> {
        let Context { options, on_progress, .. } = *context;
        let puzzle = reading.settle(options)?;
        let diagnosis = diagnose::check_watched(&puzzle, options, self.spare, on_progress)?;
        let mut causes = Vec::new();
        if let Finding::Broken { conflict, .. } = &diagnosis.finding {
            let puzzles = [&conflict.isolate(&puzzle), &puzzle];
            causes.extend(puzzles.into_iter().filter_map(simple_cause).dedup());
        }
        let answer = &diagnosis.answer;
        let status = Status::from_search(answer.timed_out, answer.verdict == Verdict::Unique);
        let body = CheckBody { diagnosis, causes, is_spare_requested: self.spare };
        Ok(Report::new(puzzle, context, status, Body::Check(body)))
    }
}

impl Serialize for CheckBody {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Diagnosis { answer, finding } = &self.diagnosis;
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("verdict", &answer.verdict)?;
        map.serialize_entry("solutions", &answer.solutions)?;
        match finding {
            Finding::Broken { conflict, repairs } => {
                self.causes.first().map_or(Ok(()), |cause| map.serialize_entry("cause", cause))?;
                map.serialize_entry("conflict", conflict)?;
                map.serialize_entry("repairs", &repairs.found)?;
            }
            Finding::Ambiguous(ambiguity) => {
                let open =
                    ambiguity.open.iter().map(|(cell, set)| (cell, set.iter().collect_vec()));
                map.serialize_entry("open", &BTreeMap::from_iter(open))?;
                ambiguity.pin.iter().try_for_each(|pin| map.serialize_entry("pin", &pin.givens))?;
            }
            Finding::Unique(Some(spare)) => map.serialize_entry("spare", spare)?,
            Finding::Unique(None) | Finding::Unknown => {}
        }
        map.serialize_entry("complete", &finding.is_complete())?;
        map.serialize_entry("stats", &answer.stats)?;
        map.end()
    }
}
