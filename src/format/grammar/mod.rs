//! The grammar rules and puzzle builders that several formats share. None depends on a format.

pub mod free_text;
pub mod header;
pub mod json;
pub mod kakuro;
pub mod killer;
pub mod settings;
pub mod string;
pub mod table;
