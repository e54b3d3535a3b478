//! The JSON Schema of the native format, generated from the types that deserialize it.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::json;

use super::{KAKURO_KEYS, KILLER_KEYS, Object};
use crate::Cell;

const CELL_NAME: &str = "^[rR]0*[1-9][0-9]*[cC]0*[1-9][0-9]*$";

impl JsonSchema for Cell {
    fn schema_name() -> Cow<'static, str> {
        "Cell".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let description = "A row and a column, counted from 1, such as r2c3.";
        json_schema!({"description": description, "type": "string", "pattern": CELL_NAME})
    }
}

/// Adds each kind's required and forbidden keys, which the parser checks after deserializing.
pub fn split_by_kind(schema: &mut Schema) {
    let build_branch = |name: &str, required: &[&str], forbidden: &[&str]| {
        let mut keys = json!({"kind": {"const": name}});
        forbidden.iter().for_each(|&key| keys[key] = false.into());
        json!({"required": required, "properties": keys})
    };
    let killer = build_branch("killer", &["size", "cages"], &KAKURO_KEYS);
    let kakuro = build_branch("kakuro", &KAKURO_KEYS, &KILLER_KEYS);
    schema.insert("required".into(), json!(["kind"]));
    schema.insert("oneOf".into(), json!([killer, kakuro]));
}

/// The JSON Schema of one puzzle, as indented text.
pub fn json_schema() -> String {
    format!("{:#}", schemars::schema_for!(Object<'_>).as_value())
}
