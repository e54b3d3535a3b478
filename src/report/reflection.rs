//! Describes the fields of a request, so that a front end need not declare its options again.
//!
//! Invariant: a request's serde form, defaults and [`OptionSpec`]s come from one declaration.

use serde::de::DeserializeOwned;
use strum::{EnumMessage, VariantArray};

use super::{ExportFormat, HintStage, PuzzleKind, Size, SolverName};
use crate::encode::{AtMostOne, Sums};
use crate::explain::Grade;
use crate::format::{Format, Target};
use crate::generate::Symmetry;
use crate::model::RuleSet;

/// One option of a request.
#[derive(Clone, Debug)]
pub struct OptionSpec {
    /// The serialized name, in kebab case.
    pub name: String,
    /// The field's documentation, which names other options in backticks.
    pub description: &'static str,
    /// The type of the value.
    pub value_type: ValueType,
}

/// The JSON type of an option.
#[derive(Clone, Debug)]
pub enum ValueType {
    /// `true` or `false`.
    Boolean,
    /// A non-negative integer.
    Integer,
    /// A number of seconds.
    Seconds,
    /// A string.
    Text,
    /// The name of one choice.
    Choice(Vec<Choice>),
    /// A list of the names of choices.
    List(Vec<Choice>),
}

/// One variant of an enumerated option.
#[derive(Clone, Debug)]
pub struct Choice {
    /// The serialized name.
    pub name: String,
    /// Every accepted spelling, including `name`.
    pub spellings: &'static [&'static str],
    /// The variant's documentation.
    pub description: &'static str,
}

/// A request, or a group of its options.
pub trait OptionSet: DeserializeOwned {
    /// Lists the options, except those that hold a file's content or type, or an external solver.
    fn list_options() -> Vec<OptionSpec>;
}

/// The type of a request's field.
pub(super) trait FieldType {
    /// `None` if a front end must supply the value in its own way.
    fn get_value_type() -> Option<ValueType> {
        None
    }

    fn describe(name: &str, description: &'static str) -> Vec<OptionSpec> {
        let name = name.replace('_', "-");
        let value_type = Self::get_value_type();
        Vec::from_iter(value_type.map(|value_type| OptionSpec { name, description, value_type }))
    }
}

impl<T: FieldType> FieldType for Option<T> {
    fn get_value_type() -> Option<ValueType> {
        T::get_value_type()
    }
}

impl<T: FieldType> FieldType for Vec<T> {
    fn get_value_type() -> Option<ValueType> {
        let ValueType::Choice(choices) = T::get_value_type()? else { return None };
        Some(ValueType::List(choices))
    }
}

impl FieldType for String {}
impl FieldType for crate::solver::external::External {}

macro_rules! impl_field_type {
    ($($type:ty),+ => $value_type:expr) => {$(
        impl FieldType for $type {
            fn get_value_type() -> Option<ValueType> {
                Some($value_type)
            }
        }
    )+};
}

impl_field_type!(bool => ValueType::Boolean);
impl_field_type!(u64, usize => ValueType::Integer);
impl_field_type!(Size => ValueType::Text);
impl_field_type!(f64 => ValueType::Seconds);
impl_field_type!(AtMostOne, Format, Grade, RuleSet, Sums, Symmetry, Target,
    ExportFormat, HintStage, PuzzleKind, SolverName => list_choices::<Self>());

fn list_choices<T: VariantArray + EnumMessage + ToString>() -> ValueType {
    let describe = |variant: &T| Choice {
        name: variant.to_string(),
        spellings: variant.get_serializations(),
        description: variant.get_documentation().unwrap_or_default(),
    };
    ValueType::Choice(T::VARIANTS.iter().map(describe).collect())
}

/// Declares a struct of options. A field's default is its `= value`, or else its type's default.
macro_rules! define_options {
    ($(#[$attribute:meta])* pub struct $name:ident {$(
        $(#[doc = $doc:literal])+ $(#[serde($($serde:tt)+)])?
        pub $field:ident: $type:ty $(= $default:expr)?,
    )*}) => {
        $(#[$attribute])*
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
        pub struct $name {
            $($(#[doc = $doc])+ $(#[serde($($serde)+)])? pub $field: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: None$(.or(Some($default)))?.unwrap_or_default(),)* }
            }
        }

        const _: () = {
            use crate::report::reflection::{FieldType, OptionSet, OptionSpec};

            impl OptionSet for $name {
                fn list_options() -> Vec<OptionSpec> {
                    let fields = [$(<$type>::describe(stringify!($field), concat!($($doc),+))),*];
                    fields.into_iter().flatten().collect()
                }
            }

            impl FieldType for $name {
                fn describe(_: &str, _: &'static str) -> Vec<OptionSpec> {
                    Self::list_options()
                }
            }
        };
    };
}

/// Like [`define_options`], and adds the field `common`.
macro_rules! define_request {
    ($(#[$attribute:meta])* pub struct $name:ident { $($fields:tt)* }) => {
        crate::report::reflection::define_options! {
            $(#[$attribute])*
            pub struct $name {
                $($fields)*
                /// How to read the input, and the limits on the work.
                #[serde(flatten)]
                pub common: crate::report::CommonOptions,
            }
        }

        impl AsRef<crate::report::CommonOptions> for $name {
            fn as_ref(&self) -> &crate::report::CommonOptions {
                &self.common
            }
        }
    };
}

pub(super) use {define_options, define_request};
