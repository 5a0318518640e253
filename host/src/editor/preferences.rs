//! The host's own settings: its page of Preferences, and the shortcuts that the user has changed.

use super::Editor;
use mortise_value::records::{KeptInfo, point};
use mortise_value::{Data, EnumType, Field, Hints, Result, StructType, Type, Value, Variant, failure, record};
use std::collections::BTreeMap;

const PREFERENCES: &str = "editor.Preferences";
const SHORTCUTS: &str = "editor.shortcuts";

record! {
    /// The host's own page of settings.
    pub struct Preferences {
        theme: Value,
        ui_scale: f32,
        code_editor: String,
    }
}

impl Editor {
    pub(super) fn register_preferences(&self) {
        let field = |name: &str, ty, default, hints: Hints| Field { name: name.into(), ty, default, hints };
        let doc = |doc: &str| Hints { doc: doc.into(), ..Hints::default() };
        let dark = Value::Variant("Dark".into(), None);
        let variants = self.home.theme_names().into_iter().map(|name| Variant { name, ..Variant::default() }).collect();
        let themes = Type::Enum(EnumType { name: "Theme".into(), variants, default: dark.clone() });
        let scale = Hints { range: Some((0.5, 3.0)), step: Some(0.005), ..doc("How large everything is drawn.") };
        let command = doc(
            "The program that opens source files, such as: code --goto {file}:{line}. If empty, the system's choice.",
        );
        let fields = vec![
            field("theme", themes, dark, doc("The editor's colours.")),
            field("ui_scale", Type::F32, Value::F32(1.0), scale),
            field("code_editor", Type::Text, Value::Text(String::new()), command),
        ];
        let info = KeptInfo {
            title: "Editor".into(),
            ty: StructType { name: "Preferences".into(), fields },
            ..KeptInfo::default()
        };
        self.registry.borrow_mut().add_host(point::SETTINGS, PREFERENCES, &info, Box::new(|_, _| Ok(Value::None)));
    }

    pub fn preferences(&self) -> Preferences {
        self.kept_value(point::SETTINGS, PREFERENCES).and_then(Preferences::from_value).unwrap_or_default()
    }

    /// The shortcuts that the user has changed, by command.
    pub(super) fn shortcut_bindings(&self) -> BTreeMap<String, String> {
        self.kept.borrow().settings.get(SHORTCUTS)
    }

    pub(super) fn bind_shortcut(&self, command: String, shortcut: Option<String>) -> Result<()> {
        let (mut bindings, commands) = (self.shortcut_bindings(), self.commands());
        let (_, own) = commands
            .iter()
            .find(|(id, _)| *id == command)
            .ok_or_else(|| failure!("there is no command {command:?}"))?;
        bindings.remove(&command);
        if let Some(shortcut) = shortcut {
            let overlap = |panel: &str| panel.is_empty() || own.panel.is_empty() || panel == own.panel;
            let rivals = commands
                .iter()
                .filter(|(_, other)| !shortcut.is_empty() && other.shortcut == shortcut && overlap(&other.panel));
            bindings.extend(rivals.map(|(id, _)| (id.clone(), String::new())));
            bindings.insert(command, shortcut);
        }
        self.registry.borrow_mut().generation += 1;
        self.kept.borrow_mut().settings.set(SHORTCUTS, &bindings)
    }
}
