//! Tries a new library in a child process first, so that one which crashes as it loads is only refused.

use crate::log::Log;
use mortise_document::stable_hash;
use mortise_files::disk::path_text;
use mortise_value::{Result, bail};
use std::cell::RefCell;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

/// The child's last words. A library that ends the process, even with success, says neither.
const SURVIVED: &str = "mortise: the library loaded";
const HUNG: &str = "mortise: the library hung";
const PATIENCE: Duration = Duration::from_secs(10);

/// Set by the `mortise` command to its own file.
pub static COMMAND: OnceLock<PathBuf> = OnceLock::new();

/// A program that embeds the editor, as a test does, finds the command in its folder or the one above.
pub fn command() -> Option<PathBuf> {
    COMMAND.get().cloned().or_else(|| {
        let (own, name) = (std::env::current_exe().ok()?, format!("mortise{}", std::env::consts::EXE_SUFFIX));
        own.ancestors().skip(1).take(2).map(|folder| folder.join(&name)).find(|path| path.is_file())
    })
}

pub(super) struct Prober {
    /// A child process that is ready to try the next library.
    waiting: RefCell<Option<Child>>,
    copies: PathBuf,
    cache: PathBuf,
    log: Arc<Log>,
}

impl Prober {
    pub(super) fn new(copies: &Path, cache: &Path, log: Arc<Log>) -> Self {
        Self { waiting: RefCell::default(), copies: copies.into(), cache: cache.into(), log }
    }

    fn spawn(&self) -> std::io::Result<Child> {
        let mut child = Command::new(command().ok_or(std::io::ErrorKind::NotFound)?);
        child.args(["plugin", "probe"]).arg(&self.copies).arg(&self.cache);
        child.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()
    }

    /// Has a child start up while a build runs, so that the reload need not wait for that.
    pub(super) fn prepare(&self) {
        self.waiting.replace_with(|waiting| waiting.take().or_else(|| self.spawn().ok()));
    }

    /// Fails if loading this copy of a library would end the editor. Bytes that have passed are not tried again.
    pub(super) fn probe(&self, original: &Path, copy: &Path, bytes: &[u8]) -> Result<()> {
        let record = self.cache.join("probed").join(stable_hash(&original.to_string_lossy()));
        let passed = format!("{} {} {:08x}", env!("CARGO_PKG_VERSION"), bytes.len(), crc32fast::hash(bytes));
        if std::fs::read_to_string(&record).is_ok_and(|known| known == passed) {
            return Ok(());
        }
        let place = copy.strip_prefix(&self.copies)?;
        let waiting = self.waiting.take().and_then(|mut child| matches!(child.try_wait(), Ok(None)).then_some(child));
        let spawned = waiting.map_or_else(|| self.spawn(), Ok).and_then(|mut child| {
            let sent = child.stdin.take().expect("piped").write_all(path_text(place).as_bytes());
            sent.map(|()| child)
        });
        let mut child = match spawned {
            Ok(child) => child,
            Err(error) => {
                let text = format_args!("{} is loaded untried: no child process starts ({error})", original.display());
                self.log.warn("plugins", text);
                return Ok(());
            }
        };
        let mut lines = BufReader::new(child.stdout.take().expect("piped")).split(b'\n').map_while(Result::ok);
        match lines.find_map(|line| [SURVIVED, HUNG].into_iter().find(|words| line == words.as_bytes())) {
            Some(SURVIVED) => {
                std::thread::spawn(move || {
                    // Without the record, the library is only tried once more.
                    let _ = record.parent().map(std::fs::create_dir_all);
                    let _ = std::fs::write(record, passed);
                    child.wait()
                });
                Ok(())
            }
            Some(_) => {
                child.kill().and_then(|()| child.wait())?;
                bail!("it was still loading after {} seconds", PATIENCE.as_secs())
            }
            None => bail!("it crashes as it loads ({})", child.wait()?),
        }
    }
}

/// The child's part. It has `load` load the copy that standard input names, and tells the parent how that went.
pub fn answer(copies: &Path, load: impl FnOnce(&Path)) -> Result<()> {
    let copy = copies.join(std::io::read_to_string(std::io::stdin())?);
    std::thread::spawn(|| {
        std::thread::sleep(PATIENCE);
        say(HUNG);
        std::process::abort();
    });
    load(&copy);
    say(SURVIVED);
    Ok(())
}

/// Prints words on a line of their own, whatever the library has printed. The parent may have ended.
fn say(words: &str) {
    let _ = writeln!(std::io::stdout(), "\n{words}");
}
