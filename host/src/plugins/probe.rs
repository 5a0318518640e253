//! Tries a new library in a child process first, so that one which crashes as it loads is only refused.

use super::Selection;
use crate::document::stable_hash;
use crate::editor::Editor;
use crate::editor::log::{Log, WARNING};
use crate::files::home::Home;
use crate::resources::Resources;
use mortise_value::records::point;
use mortise_value::{Result, bail};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;
use std::time::Duration;

/// The child's last words. A library that ends the process, even with success, says neither.
const SURVIVED: &str = "mortise: the library loaded";
const HUNG: &str = "mortise: the library hung";
const PATIENCE: Duration = Duration::from_secs(10);

/// Set by the `mortise` command to its own file.
pub static COMMAND: OnceLock<PathBuf> = OnceLock::new();

/// A program that embeds the editor, as a test does, finds the command in its folder or the one above.
fn command() -> Option<PathBuf> {
    COMMAND.get().cloned().or_else(|| {
        let (own, name) = (std::env::current_exe().ok()?, format!("mortise{}", std::env::consts::EXE_SUFFIX));
        own.ancestors().skip(1).take(2).map(|folder| folder.join(&name)).find(|path| path.is_file())
    })
}

impl Editor {
    /// Fails if loading this copy of a library would end the editor. Bytes that have passed are not tried again.
    pub(super) fn probe(&self, original: &Path, copy: &Path, bytes: &[u8]) -> Result<()> {
        let record = self.home.cache.join("probed").join(stable_hash(&original.to_string_lossy()));
        let passed = format!("{} {} {:08x}", env!("CARGO_PKG_VERSION"), bytes.len(), crc32fast::hash(bytes));
        if std::fs::read_to_string(&record).is_ok_and(|known| known == passed) {
            return Ok(());
        }
        let spawned = command().ok_or(std::io::ErrorKind::NotFound.into()).and_then(|mortise| {
            let mut child = Command::new(mortise);
            child.args(["plugin", "probe"]).arg(copy).arg(&self.home.cache);
            child.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()
        });
        let mut child = match spawned {
            Ok(child) => child,
            Err(error) => {
                let text = format_args!("{} is loaded untried: no child process starts ({error})", original.display());
                self.log.write(WARNING, "plugins", text);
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

/// The child's part: loads the library alone into an empty editor. The parent finds any mere error for itself.
pub fn run(copy: &Path, cache: &Path) -> Result<()> {
    std::thread::spawn(|| {
        std::thread::sleep(PATIENCE);
        println!("\n{HUNG}");
        std::process::abort();
    });
    // Beside the copy, where the parent clears up after a crash.
    let mut home = Home::at(&copy.with_extension("home"));
    home.cache = cache.into();
    let without = Resources::locate(&home)?.built_ins().map(|(id, _)| id.into()).collect();
    let editor = Editor::new(home, &Selection { without, ..Selection::default() }, Log::new(0))?;
    if let Ok(library) = editor.stage_copy(copy, copy) {
        editor.registry.borrow_mut().rebuild(library.extensions.iter().cloned());
        editor.adopt_types();
        editor.call_all(point::LOAD, &());
    }
    println!("\n{SURVIVED}");
    Ok(())
}
