//! Decides whether the keyboard and the pointer are meant for the game, and reads them for it.

use mortise_sdk::play::services::Devices;
use mortise_sdk::play::{KEYS, MOUSE_BUTTONS};
use mortise_sdk::prelude::*;
use mortise_sdk::ui::Buttons;

/// Whether the player's keys are meant for the game.
#[derive(State, Default)]
pub struct GameFocus {
    /// The playing copy that was last shown.
    scene: Scene,
    /// It was drawn at this time of the window's.
    seen: f64,
    held: bool,
    /// Escape has freed the pointer, until the next click in the picture.
    is_pointer_freed: bool,
}

impl GameFocus {
    /// A new game has the keys from its start, and keeps them until a click lands elsewhere.
    pub fn follow(&mut self, ui: &Ui, room: Rect) -> bool {
        let input = ui.input();
        if std::mem::replace(&mut self.scene, ui.scene()) != self.scene {
            (self.held, self.is_pointer_freed) = (true, false);
        } else if input.pressed != Buttons::default() && input.time > self.seen {
            self.held = room.contains(input.pointer) && input.panel_focused;
        }
        self.seen = input.time;
        (self.held || input.panel_focused) && !input.typing
    }

    /// Holds the pointer in the picture while the game wants that, and gives whether it does.
    pub fn capture(&mut self, ui: &mut Ui, picture: Rect, is_wanted: bool) -> bool {
        let input = ui.input();
        let is_clicked = input.pressed != Buttons::default() && picture.contains(input.pointer);
        self.is_pointer_freed = is_wanted && !is_clicked && (self.is_pointer_freed || ui.key_pressed("Escape"));
        let captures = is_wanted && !self.is_pointer_freed;
        if captures {
            ui.capture_pointer();
        }
        captures
    }
}

/// Keeps the editor's shortcuts from acting on the game's keys. Only those that control Play still run.
pub fn take_shortcuts(ui: &mut Ui) -> Result<()> {
    let (editor, Some(pressed)) = (ui.editor(), ui.capture_shortcut()) else { return Ok(()) };
    let commands = editor.commands();
    let mut of_play = commands.iter().filter(|command| command.id.starts_with("play."));
    let bound = of_play.find(|command| command.info.shortcut.eq_ignore_ascii_case(&pressed));
    bound.map_or(Ok(()), |command| editor.run_later(&command.id))
}

pub fn devices(ui: &Ui, picture: Rect, is_captured: bool) -> Devices {
    let input = ui.input();
    let buttons = |buttons: Buttons| {
        let all = MOUSE_BUTTONS.into_iter().zip([Buttons::PRIMARY, Buttons::SECONDARY, Buttons::MIDDLE]);
        all.filter(move |(_, button)| buttons.has(*button) && picture.contains(input.press_origin))
            .map(|(name, _)| name)
    };
    let keys = |test: fn(&Ui, &str) -> bool| KEYS.iter().copied().filter(move |key| test(ui, key));
    let modifiers = [("Shift", input.shift), ("Ctrl", input.ctrl), ("Alt", input.alt)];
    let modifiers = modifiers.into_iter().filter(|(_, down)| *down).map(|(name, _)| name);
    let place = ((input.pointer - picture.min) / picture.size().max(Vec2::ONE)).clamp(Vec2::ZERO, Vec2::ONE);
    Devices {
        down: keys(Ui::key_down).chain(modifiers).chain(buttons(input.down)).map(String::from).collect(),
        struck: keys(Ui::key_pressed).chain(buttons(input.pressed)).map(String::from).collect(),
        pointer: if is_captured { Vec2::splat(0.5) } else { vec2(place.x, 1.0 - place.y) },
        picture: picture.size(),
        captured_motion: if is_captured {
            input.pointer_delta * vec2(1.0, -1.0) / picture.size().max(Vec2::ONE)
        } else {
            Vec2::ZERO
        },
        scroll: if picture.contains(input.pointer) { input.scroll.y } else { 0.0 },
    }
}
