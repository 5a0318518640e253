//! Runs each of the workspace's tests in a process of its own, as many at once as there are cores.
//!
//! That is much quicker than one process for many tests. An editor never unloads a plugin, and each editor after the first
//! in a process must copy all its plugins.

use crate::Result;
use crate::cargo::{cargo, printed};
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;
use std::time::{Duration, Instant};

const SLOWEST_SHOWN: usize = 10;

struct Test {
    program: PathBuf,
    /// The folder of its package.
    folder: PathBuf,
    /// The name of its test binary, and its own name there.
    target: String,
    name: String,
}

struct Outcome {
    title: String,
    has_passed: bool,
    time: Duration,
}

/// Builds the tests, and lists them.
fn list() -> Result<Vec<Test>> {
    let messages = printed(&mut cargo("test --workspace --locked --no-run --message-format=json-render-diagnostics"))?;
    let mut tests = Vec::new();
    for message in serde_json::Deserializer::from_str(&messages).into_iter::<Value>() {
        let message = message?;
        let Some(program) = message["executable"].as_str().filter(|_| message["profile"]["test"] == true) else {
            continue;
        };
        let folder = Path::new(message["manifest_path"].as_str().unwrap_or_default()).with_file_name("");
        let target = message["target"]["name"].as_str().unwrap_or_default();
        let names = printed(Command::new(program).args(["--list", "--format=terse"]))?;
        tests.extend(names.lines().filter_map(|line| line.strip_suffix(": test")).map(|name| Test {
            program: program.into(),
            folder: folder.clone(),
            target: target.into(),
            name: name.into(),
        }));
    }
    tests.sort_by(|a, b| (&a.target, &a.name).cmp(&(&b.target, &b.name)));
    Ok(tests)
}

impl Test {
    fn run(&self, environment: (&str, &Path)) -> Outcome {
        let (title, started) = (format!("{} {}", self.target, self.name), Instant::now());
        let mut command = Command::new(&self.program);
        let ended = command.args(["--exact", &self.name]).current_dir(&self.folder).envs([environment]).output();
        let (has_passed, time) = (ended.as_ref().is_ok_and(|ended| ended.status.success()), started.elapsed());
        let details = match ended {
            Ok(ended) if has_passed => skips(&String::from_utf8_lossy(&ended.stderr)),
            Ok(ended) => {
                format!("{}{}\n", String::from_utf8_lossy(&[ended.stdout, ended.stderr].concat()), ended.status)
            }
            Err(error) => format!("it could not be started: {error}\n"),
        };
        print!("{:6} {:6.1} s  {title}\n{details}", if has_passed { "ok" } else { "FAILED" }, time.as_secs_f32());
        Outcome { title, has_passed, time }
    }
}

/// The lines in which a test says that it has skipped something.
fn skips(output: &str) -> String {
    output.lines().filter(|line| line.starts_with("skipped")).flat_map(|line| [line, "\n"]).collect()
}

/// Runs the tests whose title contains any of these words, or with no words all of them.
pub fn run(words: &[String], environment: (&str, &Path)) -> Result {
    let mut tests = list()?;
    tests.retain(|test| {
        words.is_empty() || words.iter().any(|word| format!("{} {}", test.target, test.name).contains(word))
    });
    let (waiting, outcomes) = (Mutex::new(tests.iter()), Mutex::new(Vec::new()));
    let next = || waiting.lock().expect("nothing panics under this lock").next();
    let work = || {
        let own = Vec::from_iter(std::iter::from_fn(next).map(|test| test.run(environment)));
        outcomes.lock().expect("nothing panics under this lock").extend(own);
    };
    let cores = std::thread::available_parallelism()?.get();
    std::thread::scope(|scope| (0..cores).for_each(|_| drop(scope.spawn(work))));
    report(outcomes.into_inner().expect("nothing panics under this lock"))
}

fn report(mut outcomes: Vec<Outcome>) -> Result {
    outcomes.sort_by_key(|outcome| std::cmp::Reverse(outcome.time));
    println!("\nThe slowest tests:");
    outcomes.iter().take(SLOWEST_SHOWN).for_each(|it| println!("{:6.1} s  {}", it.time.as_secs_f32(), it.title));
    let failed = Vec::from_iter(outcomes.iter().filter(|it| !it.has_passed).map(|it| it.title.as_str()));
    let result = if failed.is_empty() { "ok" } else { "FAILED" };
    println!("\ntest result: {result}. {} passed; {} failed", outcomes.len() - failed.len(), failed.len());
    match (outcomes.len(), failed.len()) {
        (0, _) => Err("no test has such a name".into()),
        (_, 0) => Ok(()),
        _ => Err(format!("these tests failed:\n{}", failed.join("\n")).into()),
    }
}
