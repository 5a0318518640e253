//! The benchmarks' work, done with other libraries alone.

mod physics;
mod system;

fn main() {
    if std::env::args().any(|argument| argument == "physics") { physics::run() } else { system::run() }
}
