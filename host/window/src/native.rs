//! The window on the user's screen.

use crate::gpu::{self, Gpu};
use crate::window::Window;
use mortise_core::Editor;
use mortise_core::desktop::TextHolder;
use mortise_core::jobs::Job;
use mortise_core::scenes::Opened;
use mortise_value::{Error, Result, bail, failure};
use std::rc::Rc;

/// What to do once the first frame is up and the project's plugins are built.
type Start = Box<dyn FnOnce(&Editor)>;

pub struct Beginning {
    pub editor: Rc<Editor>,
    /// The first scene, if it is still being read.
    pub slow: Option<Job<Opened>>,
    pub start: Start,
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
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        let ready = ui.ctx().cumulative_frame_nr() > 0
            && self.window.editor().builds.under_way().is_empty()
            && !self.window.is_busy();
        if let Some(start) = self.start.take_if(|_| ready) {
            start(self.window.editor());
        }
        self.window.frame(ui);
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

/// Opens the window, has `open` make the editor for it, and returns when the user quits.
pub fn run(open: impl FnOnce(Gpu) -> Result<Beginning>) -> Result<()> {
    let icon = eframe::icon_data::from_png_bytes(include_bytes!("../../../assets/desktop/mortise.png"))?;
    let viewport = egui::ViewportBuilder::default().with_title("Mortise").with_app_id("mortise").with_icon(icon);
    let viewport = viewport.with_inner_size([1360.0, 780.0]).with_min_inner_size([720.0, 420.0]);
    let mut refusal = None;
    let create = |creation: &eframe::CreationContext<'_>| {
        let opened = creation
            .wgpu_render_state
            .clone()
            .ok_or_else(|| Error::new(gpu::NO_ADAPTER))
            .map(Gpu::sharing)
            .and_then(open);
        let Beginning { editor, slow, start } = opened.map_err(|error| refusal.insert(error).to_string())?;
        arboard::Clipboard::new().into_iter().for_each(|system| editor.clipboard.use_system(SystemClipboard(system)));
        Window::prepare(&editor, &creation.egui_ctx);
        let mut window = Window::new(editor);
        slow.into_iter().for_each(|job| window.show_once_read(job));
        Ok(Box::new(App { window, start: Some(start) }) as Box<dyn eframe::App>)
    };
    let mut options = eframe::NativeOptions { viewport, ..Default::default() };
    options.wgpu_options.wgpu_setup = gpu::limits::setup();
    let outcome = eframe::run_native("Mortise", options, Box::new(create));
    match (refusal, outcome) {
        (Some(refusal), _) => Err(refusal),
        (None, Ok(())) => Ok(()),
        (None, Err(eframe::Error::Wgpu(_))) => Err(Error::new(gpu::NO_ADAPTER)),
        (None, Err(eframe::Error::WinitEventLoop(_))) => {
            Err(failure!("the window could not be opened: check that DISPLAY names a running display"))
        }
        (None, Err(error)) => Err(failure!("the window could not be opened: {error}")),
    }
}
