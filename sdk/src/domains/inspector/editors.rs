//! Declares custom editors for a component or for one field. The plugin that shows the Inspector
//! finds and calls them.

use mortise_sdk::declare::Editable;
use mortise_sdk::kinds::{Call, Description, Draws, HasSubject, Kind, Param, TakesComponents, Wrapper, qualified};
use mortise_sdk::{Entity, Field, Result, Scene, Type, Value, bail, builder_methods, extension_points, lends, record};

record! {
    /// Describes an extension at [`Inspector::POINT`]. That extension is called with a scene, an entity and the
    /// component's value. If that is not the entity's first of its type, its index follows. It returns the edited values of the fields that it knows.
    pub struct InspectorInfo {
        /// The stored name of the component that it draws.
        component: String,
    }

    /// Describes an extension at [`FieldEditor::POINT`]. That extension is called with a value and its [`Field`], and
    /// returns the edited value.
    pub struct FieldEditorInfo {
        /// The name that a field gives in its `editor` hint to use this editor. If this is empty, the editor draws
        /// every struct or enum named `type_name`.
        name: String,
        /// The name of the type that it edits.
        type_name: String,
    }
}

/// `#[inspector]` declares a function that draws a component's section of the Inspector, in place of its default
/// fields.
///
/// The function takes `&mut Ui`, and the component as `&mut T`. `T` can be a view of another plugin's component. It may
/// also take the [`EntityRef`](crate::EntityRef). What it changes is applied to every selected entity.
pub struct Inspector(String, InspectorInfo);

impl Inspector {
    extension_points! {
        /// The extension point of inspectors.
        pub const POINT: fn(scene: Scene, entity: Entity, fields: Value, index: Option<usize>) -> Value
            = "inspector", described by InspectorInfo;
    }

    #[doc(hidden)]
    pub fn new(function: &str, _doc: &str) -> Self {
        Self(qualified(function), InspectorInfo::default())
    }
}

impl Kind for Inspector {
    fn describe(&self) -> Result<Description> {
        if self.1.component.is_empty() {
            bail!("the inspector {} must take the component that it draws", self.0);
        }
        Ok(Description::new(Self::POINT, &self.0, &self.1))
    }
    fn run(&self, call: &mut Call, function: Wrapper) -> Result<()> {
        let (scene, entity, fields, _) = call.arguments(Self::POINT)?;
        call.lend(scene.entity(entity));
        call.lend(fields);
        call.reply(Self::POINT, &Value::fields([]));
        function(call)
    }
}

impl HasSubject for Inspector {}

/// The component is the value that the Inspector passes, and the edited fields go back to the Inspector.
impl TakesComponents for Inspector {
    fn note_component(&mut self, name: &'static str) {
        self.1.component = name.into();
    }
    fn read(call: &mut Call, _: &str) -> Result<Value> {
        call.lent().cloned()
    }
    fn write(call: &mut Call, _: &str, fields: Value) -> Result<()> {
        call.reply(Self::POINT, &fields);
        Ok(())
    }
}

/// `#[field_editor]` declares a function that draws every field of one `#[derive(Data)]` type. With a name, as in
/// `#[field_editor("percent")]`, it instead draws the fields that are marked `#[field(editor = "percent")]`.
///
/// The function takes `&mut Ui`, and the value as `&mut T`. It may also take `&Field`, to read the field's name and
/// hints.
pub struct FieldEditor(String, FieldEditorInfo);

impl FieldEditor {
    extension_points! {
        /// The extension point of field editors.
        pub const POINT: fn(value: Value, field: Field) -> Value = "field_editor", described by FieldEditorInfo;
    }

    #[doc(hidden)]
    pub fn new(function: &str, _doc: &str) -> Self {
        Self(qualified(function), FieldEditorInfo::default())
    }

    builder_methods! {
        /// The name that a field gives in `#[field(editor = "...")]` to use this editor.
        named(name: &str) => |this| this.1.name = name.into();
    }
}

impl Kind for FieldEditor {
    fn describe(&self) -> Result<Description> {
        if self.1 == FieldEditorInfo::default() {
            bail!("the field editor {} needs a name, or a struct or enum to edit", self.0);
        }
        Ok(Description::new(Self::POINT, &self.0, &self.1))
    }
    fn run(&self, call: &mut Call, function: Wrapper) -> Result<()> {
        let (value, field) = call.arguments(Self::POINT)?;
        call.reply(Self::POINT, &value);
        call.lend(value);
        call.lend(field);
        function(call)
    }
}

impl<T: Editable> Param<FieldEditor> for T {
    type Guard = Box<Self>;
    fn describe(editor: &mut FieldEditor) {
        editor.1.type_name = match T::ty() {
            Type::Struct(ty) => ty.name,
            Type::Enum(ty) => ty.name,
            _ => String::new(),
        };
    }
    fn fetch(call: &mut Call) -> Result<Box<Self>> {
        T::from_value(call.lent::<Value>()?.clone()).map(Box::new)
    }
    fn finish(value: Box<Self>, call: &mut Call) -> Result<()> {
        call.reply(FieldEditor::POINT, &value.to_value());
        Ok(())
    }
}

lends!(FieldEditor => &Field);

impl Draws for Inspector {}
impl Draws for FieldEditor {}
