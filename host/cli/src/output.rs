//! Standard output, which holds a command's result and nothing else.

use mortise_value::Result;
use std::io::Write;

/// Writes a line of the result. A reader that has seen enough, such as `head`, is no failure.
pub fn output(line: impl std::fmt::Display) -> Result<()> {
    match writeln!(std::io::stdout(), "{line}") {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}
