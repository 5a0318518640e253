//! The error type that the editor and all plugins use. An error is a message for the user.

use std::fmt;

/// A message that says why something failed. Any standard error converts to it with `?`.
#[derive(Clone, PartialEq, Eq)]
pub struct Error(String);

/// A result whose error is an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// Creates an error with this message.
    pub fn new(message: impl fmt::Display) -> Self {
        Self(message.to_string())
    }

    /// Puts the place where the error happened in front of its message, as `place: message`.
    #[must_use]
    pub fn within(self, place: impl fmt::Display) -> Self {
        Self(format!("{place}: {self}"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl<E: std::error::Error> From<E> for Error {
    fn from(error: E) -> Self {
        Self::new(error)
    }
}

/// Creates an [`Error`] with a formatted message.
#[macro_export]
macro_rules! failure {
    ($($message:tt)*) => { $crate::Error::new(format_args!($($message)*)) };
}

/// Returns an [`Error`] with a formatted message from the enclosing function.
#[macro_export]
macro_rules! bail {
    ($($message:tt)*) => { return Err($crate::failure!($($message)*)) };
}
