//! How a scene gets its tab: from a file ([`Tabs`]), with its project ([`Projects`]), from a window that has just
//! crashed ([`Comeback`]), or from the journal of an editor that stopped earlier ([`Recovery`]).

mod comeback;
mod projects;
mod recovery;
mod tabs;

pub use comeback::Comeback;
pub use projects::Projects;
pub use recovery::Recovery;
pub use tabs::Tabs;
