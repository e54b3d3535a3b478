//! The declaration of an enumerated option, such as an encoding.

/// Declares an enum whose variants have one kebab-case name in serde and in `Display`. strum lists
/// the variants and their documentation, from which a front end builds its help.
#[doc(hidden)]
#[macro_export]
macro_rules! define_choices {
    ($(#[$attribute:meta])* pub enum $name:ident $variants:tt) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize)]
        #[derive(strum::Display, strum::EnumMessage, strum::VariantArray)]
        #[serde(rename_all = "kebab-case")]
        #[strum(serialize_all = "kebab-case")]
        pub enum $name $variants
    };
}
