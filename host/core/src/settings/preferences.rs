//! The host's own page of Preferences.

use mortise_files::home::Home;
use mortise_value::records::KeptInfo;
use mortise_value::{EnumType, Field, Hints, StructType, Type, Value, Variant, record};

pub(super) const ID: &str = "editor.Preferences";

record! {
    /// The values on that page.
    pub struct Preferences {
        theme: Value,
        ui_scale: f32,
        code_editor: String,
    }
}

pub(super) fn schema(home: &Home) -> KeptInfo {
    let field = |name: &str, ty, default, hints: Hints| Field { name: name.into(), ty, default, hints };
    let doc = |doc: &str| Hints { doc: doc.into(), ..Hints::default() };
    let dark = Value::Variant("Dark".into(), None);
    let variants = home.theme_names().into_iter().map(|name| Variant { name, ..Variant::default() }).collect();
    let themes = Type::Enum(EnumType { name: "Theme".into(), variants, default: dark.clone() });
    let scale = Hints { range: Some((0.5, 3.0)), step: Some(0.005), ..doc("How large everything is drawn.") };
    let command =
        doc("The program that opens source files, such as: code --goto {file}:{line}. If empty, the system's choice.");
    let fields = vec![
        field("theme", themes, dark, doc("The editor's colours.")),
        field("ui_scale", Type::F32, Value::F32(1.0), scale),
        field("code_editor", Type::Text, Value::Text(String::new()), command),
    ];
    KeptInfo { title: "Editor".into(), ty: StructType { name: "Preferences".into(), fields }, ..KeptInfo::default() }
}
