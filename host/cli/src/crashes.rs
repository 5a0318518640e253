//! Makes the window come back after a crash or a hang, and stay down if it keeps crashing.

use mortise_files::crash::restart::{self, MAX_IN_A_ROW, Ticket};
use mortise_files::crash::{Report, hangs};
use mortise_files::home::Home;
use mortise_files::journal::session::Session;
use mortise_value::{Error, Result, bail};
use mortise_window::native;
use std::ffi::OsString;
use std::process::{Command, Stdio};

const STOP: &str = "Stop It";

/// How this process was started.
#[derive(Clone, Default)]
pub struct Start {
    /// The command line as the user gave it.
    pub words: Vec<OsString>,
    /// There is one if the process has crashed and started again.
    pub ticket: Option<Ticket>,
}

/// One of the hidden `mortise plugin` commands.
fn own_command(name: &str, arguments: &[&str]) -> Command {
    let mut command = Command::new(mortise_core::reloading::probe::COMMAND.get().cloned().unwrap_or_default());
    command
        .args(["plugin", name, "--"])
        .args(arguments)
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    command
}

impl Start {
    /// Prepares for the next crash, and returns what the last one has left. Fails if there have been too many in a row.
    pub fn take_over(&self, home: &Home) -> Result<Option<Session>> {
        let mut ticket = self.ticket.clone().unwrap_or_default();
        let crashed = Session::take_over(&home.recovery(), &ticket.folders);
        if ticket.crashes >= MAX_IN_A_ROW {
            let last = crashed.as_ref().and_then(|crashed| crashed.reports.last());
            let text = format!(
                "Mortise crashed {MAX_IN_A_ROW} times in a row, and has not started again. The last time, {}. \
                 Your unsaved work is safe: open the project again to recover it.",
                last.map_or("it left no report".into(), Report::summary)
            );
            // A user who started it from the desktop has no terminal. The error is printed in any case.
            let _ = own_command("say-stopped", &[&text]).spawn();
            bail!("{text}{}", last.map_or("", |last| &last.backtrace));
        }
        ticket.folders = crashed.iter().map(Session::name).collect();
        let program = std::env::current_exe()?.into();
        restart::prepare([program].into_iter().chain(self.words.iter().skip(1).cloned()).collect(), ticket);
        hangs::WINDOWS.get_or_init(|| hangs::Windows {
            question: |id| own_command("ask-to-stop", &[id]),
            progress: || own_command("show-progress", &[]),
        });
        Ok(crashed)
    }
}

/// Succeeds if the user chooses to stop the plugin.
pub fn ask_to_stop(id: &str) -> Result<()> {
    let text = format!(
        "The plugin {id:?} has been busy for several seconds. If you stop it, you keep your unsaved edits and your \
         undo history, and lose only what it is doing now."
    );
    let answer = native::ask("Mortise is waiting for a plugin", &text, &["Keep Waiting", STOP], None)?;
    if answer == Some(STOP) { Ok(()) } else { Err(Error::new("the user has chosen to wait")) }
}

/// Shows the lines of standard input as they come. It succeeds if the user cancels the work.
pub fn show_progress() -> Result<()> {
    let (sender, updates) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        for line in std::io::stdin().lines().map_while(std::io::Result::ok) {
            let (done, text) = line.split_once(' ').unwrap_or_default();
            let _ = sender.send((done.parse().ok(), text.to_owned()));
        }
        // The editor has gone.
        std::process::exit(1);
    });
    native::ask("Mortise is working", "", &["Cancel"], Some(updates))?.map(drop).ok_or_else(|| Error::new("it goes on"))
}

pub fn say_stopped(text: &str) -> Result<()> {
    native::ask("Mortise has stopped", text, &["OK"], None).map(drop)
}
