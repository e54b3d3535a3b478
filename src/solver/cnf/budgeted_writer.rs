//! Interrupts a computation through its output, when the budget is exhausted.
//!
//! Invariant: a failed write forwards no bytes.

use std::io::{self, Write};

use crate::solver::Budget;

/// A writer that fails with [`io::ErrorKind::TimedOut`] once `budget` is exhausted.
pub(crate) struct BudgetedWriter<'a, W> {
    inner: W,
    budget: &'a Budget,
}

impl<'a, W: Write> BudgetedWriter<'a, W> {
    pub(crate) fn new(inner: W, budget: &'a Budget) -> Self {
        Self { inner, budget }
    }
}

impl<W: Write> Write for BudgetedWriter<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.budget.is_exhausted() {
            return Err(io::Error::new(io::ErrorKind::TimedOut, "time ran out while writing"));
        }
        self.inner.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}
