//! The whole window with no screen, for screenshots and tests. It is driven by real input events,
//! and finds widgets by their accessible names.

mod pointer;

use crate::gpu;
use crate::ui::input::parse_shortcut;
use crate::window::Window;
use egui::{Event, Key, Modifiers, Rect, Role};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};
use egui_kittest::wgpu::WgpuTestRenderer;
use mortise_core::Editor;
use mortise_value::interface::{Function, host};
use mortise_value::{Data, Error, Result, failure};
use std::cell::{RefCell, RefMut};
use std::rc::Rc;

/// A window that never comes to rest is given up on after this many frames.
const MAX_FRAMES: usize = 40;

pub struct Offscreen {
    editor: Rc<Editor>,
    harness: RefCell<Harness<'static, Window>>,
}

impl Offscreen {
    /// With no graphics adapter it still takes input, but has no picture.
    pub fn new(editor: Rc<Editor>, size: [u32; 2]) -> Rc<Self> {
        let mut builder = Harness::builder().with_size(size.map(|side| side as f32)).with_step_dt(1.0 / 30.0);
        if let Ok(device) = gpu::device(&editor) {
            builder = builder.renderer(WgpuTestRenderer::from_render_state(device.state.clone()));
        }
        let prepared = editor.clone();
        let builder = builder
            .with_accessibility_check(false)
            .allow_missing_glyphs()
            .with_render_cursor(false)
            .with_context_setup(move |context| {
                context.add_font_provider(std::sync::Arc::new(egui_system_font_provider::SystemFontProvider::new()));
                Window::prepare(&prepared, context);
            });
        let frame = |ui: &mut egui::Ui, window: &mut Window| {
            // The harness leaves a margin, which a real window does not have.
            let whole = egui::UiBuilder::new().max_rect(ui.ctx().content_rect());
            window.frame(&mut egui::Ui::new(ui.ctx().clone(), egui::Id::unique("window"), whole));
        };
        let this =
            Rc::new(Self { harness: RefCell::new(builder.build_ui_state(frame, Window::new(editor.clone()))), editor });
        this.provide_pointer();
        this.provide(host::TYPE, |this, (label, text)| this.type_into(&label, &text));
        this.provide(host::PRESS, |this, (keys,)| this.press(&keys));
        this.provide(host::SEES, |this, (label,)| this.settle().map(|()| this.find(&label).is_ok()));
        this
    }

    fn provide<A: Data, R: Data>(self: &Rc<Self>, function: &Function<A, R>, run: fn(&Self, A) -> Result<R>) {
        let this = Rc::downgrade(self);
        self.editor.provide(function, move |_, arguments| {
            run(&*this.upgrade().ok_or_else(|| failure!("the window is closed"))?, arguments)
        });
    }

    /// The harness, for input and queries that this type has no word for.
    pub fn harness(&self) -> Result<RefMut<'_, Harness<'static, Window>>> {
        self.harness
            .try_borrow_mut()
            .map_err(|_| failure!("the window cannot be driven from inside one of its own frames"))
    }

    /// Draws frames until nothing asks for another at once, and no file is being read or written.
    pub fn settle(&self) -> Result<()> {
        let mut harness = self.harness()?;
        for _ in 0..MAX_FRAMES {
            harness.step();
            while harness.state().is_busy() {
                std::thread::sleep(std::time::Duration::from_millis(2));
                harness.step();
            }
            if !harness.output().viewport_output.values().any(|viewport| viewport.repaint_delay.is_zero()) {
                break;
            }
        }
        Ok(())
    }

    /// Sends each event in a frame of its own, and lets the window come to rest.
    pub fn send(&self, events: impl IntoIterator<Item = Event>) -> Result<()> {
        events.into_iter().try_for_each(|event| self.harness().map(|harness| harness.event(event)))?;
        self.settle()
    }

    /// The widget of this name. A control wins over plain text, and a later one over an earlier.
    fn with_widget<T>(&self, label: &str, work: impl FnOnce(&egui_kittest::Node<'_>, f32) -> T) -> Result<T> {
        let harness = self.harness()?;
        let found = harness.query_all_by_label(label).max_by_key(|node| node.accesskit_node().role() != Role::Label);
        let found = found.ok_or_else(|| failure!("nothing in the window is labelled {label:?}"))?;
        Ok(work(&found, harness.ctx.pixels_per_point()))
    }

    pub fn find(&self, label: &str) -> Result<Rect> {
        self.with_widget(label, |widget, scale| widget.rect() / scale)
    }

    /// Presses and releases a combination such as `Ctrl+Z`.
    pub fn press(&self, keys: &str) -> Result<()> {
        let (mut modifiers, key): (Modifiers, Key) =
            parse_shortcut(keys).ok_or_else(|| failure!("{keys:?} is not a key combination, such as Ctrl+Z"))?;
        modifiers.ctrl = modifiers.command;
        let press = |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
        self.send([
            Event::ModifiersChanged(modifiers),
            press(true),
            press(false),
            Event::ModifiersChanged(Modifiers::NONE),
        ])
    }

    /// Clicks a field, types over what it holds, and presses Enter.
    pub fn type_into(&self, label: &str, text: &str) -> Result<()> {
        self.click(label)?;
        self.press("Ctrl+A")?;
        if text.is_empty() {
            self.press("Backspace")?
        } else {
            self.send([Event::Text(text.into())])?
        }
        self.press("Enter")
    }

    pub fn picture(&self) -> Result<image::RgbaImage> {
        gpu::device(&self.editor)?;
        self.settle()?;
        self.harness()?.render().map_err(Error::new)
    }
}
