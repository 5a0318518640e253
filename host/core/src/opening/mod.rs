//! How a scene gets its tab: from a file ([`Tabs`]), with its project ([`Projects`]), or from the journal that a crash
//! left ([`Recovery`]).

mod projects;
mod recovery;
mod tabs;

pub use projects::Projects;
pub use recovery::Recovery;
pub use tabs::Tabs;
