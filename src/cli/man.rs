//! `cagesat man`.

use std::io::{self, Write};

/// One page, with a section for each command instead of references to missing pages.
pub fn render_page(program: clap::Command) -> io::Result<Vec<u8>> {
    let mut text = Vec::new();
    let out = &mut text;
    let mut program = program.disable_help_subcommand(true);
    program.build();
    let page = clap_mangen::Man::new(program.clone());
    page.render_title(out)?;
    page.render_name_section(out)?;
    page.render_synopsis_section(out)?;
    page.render_description_section(out)?;
    for command in program.get_subcommands() {
        let (page, mut section) = (clap_mangen::Man::new(command.clone()), Vec::new());
        page.render_description_section(&mut section)?;
        page.render_synopsis_section(&mut section)?;
        page.render_options_section(&mut section)?;
        writeln!(out, ".SH \"CAGESAT {}\"", command.get_name().to_uppercase())?;
        out.extend(String::from_utf8_lossy(&section).replace("\n.SH ", "\n.SS ").bytes());
    }
    writeln!(out, ".SH \"EXIT STATUS\"\n{}", super::EXIT_CODES)?;
    Ok(text)
}
