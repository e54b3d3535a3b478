//! Writes DIMACS CNF as the clauses arrive.
//!
//! Invariant: a comment stays on one line and is never mistaken for the header, whatever its text. A
//! file is finished without error only if it has as many clauses as its header says.

use std::io::{self, Write};

use crate::{Lit, Sink, comment};

const BUFFER_BYTES: usize = 1 << 16;

/// A [`Sink`] that writes DIMACS. It buffers, and keeps the first error for [`Self::finish`].
pub struct DimacsWriter<W> {
    out: W,
    buffer: Vec<u8>,
    declared_count: u64,
    written_count: u64,
    status: io::Result<()>,
}

impl<W: Write> DimacsWriter<W> {
    /// Starts a file with the comments and the header.
    ///
    /// Control characters, Unicode line breaks and the `c` of a word that starts with `cnf` are
    /// written as JSON escapes, so compact JSON in a comment keeps its meaning.
    pub fn new(
        out: W,
        comments: impl IntoIterator<Item = impl AsRef<str>>,
        variables: u64,
        clauses: u64,
    ) -> Self {
        let mut header = String::new();
        comments.into_iter().for_each(|text| comment::push_line(&mut header, 'c', text.as_ref()));
        // drat-trim takes the first word `cnf` before a number for the header, even in a comment.
        // A space is the only ASCII white space that is left unescaped before a word.
        let mut header = header.replace(" cnf", r" \u0063nf");
        header.push_str(&format!("p cnf {variables} {clauses}\n"));
        header.reserve(BUFFER_BYTES + 1024);
        Self {
            out,
            buffer: header.into_bytes(),
            declared_count: clauses,
            written_count: 0,
            status: Ok(()),
        }
    }

    /// Flushes the buffer, and returns the first error.
    pub fn finish(mut self) -> io::Result<()> {
        self.write_buffer();
        self.status?;
        if self.written_count != self.declared_count {
            let Self { declared_count, written_count, .. } = self;
            let error = format!(
                "the DIMACS header says {declared_count} clauses, but {written_count} follow"
            );
            return Err(io::Error::other(error));
        }
        self.out.flush()
    }

    fn write_buffer(&mut self) {
        if self.status.is_ok() {
            self.status = self.out.write_all(&self.buffer);
        }
        self.buffer.clear();
    }
}

impl<W: Write> Sink for DimacsWriter<W> {
    #[inline]
    fn add_clause(&mut self, clause: &[Lit]) {
        let mut digits = itoa::Buffer::new();
        for lit in clause {
            self.buffer.extend_from_slice(digits.format(lit.to_dimacs()).as_bytes());
            self.buffer.push(b' ');
        }
        self.buffer.extend_from_slice(b"0\n");
        self.written_count += 1;
        if self.buffer.len() >= BUFFER_BYTES {
            self.write_buffer();
        }
    }

    fn is_closed(&self) -> bool {
        self.status.is_err()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_line_terminator_ends_a_comment() {
        let mut text = Vec::new();
        let comment = "é\n1 0\r\x0b\x0c\0\u{85}\u{2028}\u{2029}";
        let mut writer = DimacsWriter::new(&mut text, [comment], 12, 2);
        writer.add_clause(&[-12, 3].map(|number| Lit::from_dimacs(number).unwrap()));
        writer.add_clause(&[]);
        writer.finish().unwrap();
        let escaped = r"é\u000a1 0\u000d\u000b\u000c\u0000\u0085\u2028\u2029";
        assert_eq!(text, format!("c {escaped}\np cnf 12 2\n-12 3 0\n0\n").as_bytes());
    }

    #[test]
    fn a_wrong_header_is_an_error() {
        assert!(DimacsWriter::new(io::sink(), [""], 1, 1).finish().is_err());
    }

    #[test]
    fn a_full_output_closes_the_writer() {
        let mut output = [0; 100];
        let mut writer = DimacsWriter::new(&mut output[..], [""], 1, BUFFER_BYTES as u64);
        (0..BUFFER_BYTES).for_each(|_| writer.add_clause(&[]));
        assert!(writer.is_closed());
        assert_eq!(writer.finish().unwrap_err().kind(), io::ErrorKind::WriteZero);
    }
}
