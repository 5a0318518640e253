//! The window on the user's screen.

use crate::gpu::Gpu;
use crate::gpu::adapters::Attempts;
use crate::window::notice::{Notice, Updates};
use crate::window::player::Player;
use crate::window::{Notes, Placement, Window};
use mortise_core::Editor;
use mortise_core::desktop::TextHolder;
use mortise_core::jobs::Job;
use mortise_core::scenes::Opened;
use mortise_files::crash;
use mortise_files::journal::session::Session;
use mortise_plugin_api::DocumentId;
use mortise_value::{Result, bail, failure};
use std::cell::Cell;
use std::rc::Rc;

/// What to do once the first frame is up and the project's plugins are built.
type Start = Box<dyn FnOnce(&Editor)>;

pub struct Beginning {
    pub editor: Rc<Editor>,
    /// The first scene, if it is still being read.
    pub slow: Option<Job<Opened>>,
    pub start: Start,
    /// After a crash, the scenes that could not be brought back.
    pub failed: Vec<DocumentId>,
}

struct SystemClipboard(arboard::Clipboard);

impl TextHolder for SystemClipboard {
    fn text(&mut self) -> String {
        self.0.get_text().unwrap_or_default()
    }

    fn set_text(&mut self, text: String) -> Result<()> {
        Ok(self.0.set_text(text)?)
    }
}

struct App {
    window: Window,
    start: Option<Start>,
    /// There are none until the first scene is open.
    notes: Option<Notes>,
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        let ready = ui.ctx().cumulative_frame_nr() > 0
            && self.window.editor().builds.under_way().is_empty()
            && !self.window.is_busy();
        if self.notes.is_none() && !self.window.is_busy() {
            self.notes.insert(Notes::default()).take(&self.window, ui.ctx());
        }
        Notes::note_input(ui.ctx());
        if let Some(start) = self.start.take_if(|_| ready) {
            start(self.window.editor());
        }
        self.window.frame(ui);
        self.notes.iter_mut().for_each(|notes| notes.take(&self.window, ui.ctx()));
        if self.start.is_some() {
            ui.ctx().request_repaint_after_secs(0.2);
        }
    }

    fn on_exit(&mut self) {
        self.keep_work_unless_quitting();
        self.window.shut_down();
    }
}

impl App {
    /// The display may go away, or the desktop end the session, with no chance to ask about unsaved edits.
    fn keep_work_unless_quitting(&self) {
        if !self.window.is_closing() {
            self.window.editor().journal.leave();
        }
    }
}

impl Drop for App {
    fn drop(&mut self) {
        if std::thread::panicking() {
            crash::give_up("met an internal error, which it printed to standard error".into());
        }
        self.keep_work_unless_quitting();
    }
}

/// Fails with what to do if there is plainly no screen.
pub fn check_display() -> Result<()> {
    if mortise_files::platform::lacks_display() {
        bail!(
            "there is no display: run this on a desktop, or draw the editor into a file with `mortise screenshot -o editor.png`"
        );
    }
    Ok(())
}

fn viewport(title: &str) -> Result<egui::ViewportBuilder> {
    let icon = eframe::icon_data::from_png_bytes(include_bytes!("../../../assets/desktop/mortise.png"))?;
    Ok(egui::ViewportBuilder::default().with_title(title).with_app_id("mortise").with_icon(icon))
}

/// Shows a window on the first graphics adapter that works, and returns once it has closed.
fn show(
    viewport: &egui::ViewportBuilder,
    create: impl FnOnce(&eframe::CreationContext<'_>) -> Result<Box<dyn eframe::App>>,
) -> Result<()> {
    let (attempts, mut create, mut refusal) = (Attempts::default(), Some(create), None);
    loop {
        let mut options = eframe::NativeOptions { viewport: viewport.clone(), ..Default::default() };
        options.wgpu_options.wgpu_setup = attempts.next_setup();
        let create_once = |creation: &eframe::CreationContext<'_>| {
            let created = create.take().ok_or("the window was made twice")?(creation);
            Ok(created.map_err(|error| refusal.insert(error).to_string())?)
        };
        match eframe::run_native("Mortise", options, Box::new(create_once)) {
            _ if let Some(refusal) = refusal.take() => return Err(refusal),
            Ok(()) => return Ok(()),
            Err(eframe::Error::Wgpu(error)) => attempts.note_failure(&error)?,
            Err(eframe::Error::WinitEventLoop(error)) => {
                bail!(
                    "the window could not be opened: check that DISPLAY names a running display\n  the cause: {error}"
                )
            }
            Err(error) => bail!("the window could not be opened: {error}"),
        }
    }
}

/// Opens the window, has `open` make the editor for it, and returns when the user quits. `crashed` is what the editor
/// has left whose place this one takes.
pub fn run(crashed: Option<Session>, open: impl FnOnce(Gpu, Option<&Session>) -> Result<Beginning>) -> Result<()> {
    let viewport = viewport("Mortise")?.with_inner_size([1360.0, 780.0]).with_min_inner_size([720.0, 420.0]);
    let placement: Placement = crashed.as_ref().map(Notes::placement).unwrap_or_default();
    show(&placement.apply_to(viewport), |creation| {
        let state = creation.wgpu_render_state.clone().ok_or_else(|| failure!("the window has no graphics device"))?;
        let Beginning { editor, slow, start, failed } = open(Gpu::sharing(state), crashed.as_ref())?;
        arboard::Clipboard::new().into_iter().for_each(|system| editor.clipboard.use_system(SystemClipboard(system)));
        Window::prepare(&editor, &creation.egui_ctx);
        let mut window = Window::new(editor);
        slow.into_iter().for_each(|job| window.show_once_read(job));
        if let Some(crashed) = crashed {
            Notes::resume(&mut window, &crashed);
            crashed.hand_over_to(&window.editor().journal, failed);
        }
        Ok(Box::new(App { window, start: Some(start), notes: None }))
    })
}

/// Opens the window of a game, has `start` begin that, and returns when it has ended.
pub fn play(size: [u32; 2], start: impl FnOnce(Gpu) -> Result<Rc<Editor>>) -> Result<()> {
    if mortise_files::platform::lacks_display() {
        bail!("there is no display: run this on a desktop, or play with no window by adding --frames 60 -o last.png");
    }
    show(&viewport("")?.with_inner_size(size.map(|side| side as f32)), |creation| {
        let state = creation.wgpu_render_state.clone().ok_or_else(|| failure!("the window has no graphics device"))?;
        Ok(Box::new(Player::new(start(Gpu::sharing(state))?, &creation.egui_ctx)))
    })
}

/// Shows a message in a small window, and returns the answer that the user clicked, if any. With `updates`, it has a
/// progress bar.
pub fn ask(
    title: &str,
    text: &str,
    answers: &'static [&'static str],
    updates: Option<Updates>,
) -> Result<Option<&'static str>> {
    let chosen = Rc::<Cell<Option<&str>>>::default();
    let notice =
        Notice { title: title.into(), text: text.into(), answers, chosen: chosen.clone(), updates, done: None };
    let viewport = viewport(title)?.with_inner_size([460.0, 160.0]).with_resizable(false).with_always_on_top();
    show(&viewport, |creation| {
        Notice::prepare(&creation.egui_ctx);
        Ok(Box::new(notice))
    })?;
    Ok(chosen.get())
}
