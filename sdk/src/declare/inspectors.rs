//! Declares custom editors for a component or for one field. The plugin that shows the Inspector
//! finds and calls them.

use super::parameters::{Call, Function, HasSubject, Kind, Param};
use crate::component::qualified;
use crate::glam::{Vec2, Vec3, Vec4};
use crate::ui::{Rect, Ui};
use crate::{AssetRef, Color, Component, Data, Entity, Field, Result, Type, Value, bail, record};

record! {
    /// Describes an extension at [`Inspector::POINT`]. That extension is called with a scene, an entity and the
    /// component's value. It returns the edited values of the fields that it knows.
    pub struct InspectorInfo {
        /// The stored name of the component that it draws.
        component: String,
    }

    /// The field for which a [`FieldMark`] is being called.
    pub struct MarkedField {
        /// The stored name of the component.
        component: String,
        /// The name of one of the component's top-level fields.
        field: String,
        /// Where that field's label is.
        label: Rect,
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
    /// The extension point of inspectors.
    pub const POINT: &str = "inspector";

    #[doc(hidden)]
    pub fn new(function: &str, _doc: &str) -> Self {
        Self(qualified(function), InspectorInfo::default())
    }
}

impl Kind for Inspector {
    fn point(&self) -> &'static str {
        Self::POINT
    }
    fn id(&self) -> String {
        self.0.clone()
    }
    fn info(&self) -> Result<Value> {
        if self.1.component.is_empty() {
            bail!("the inspector {} must take the component that it draws", self.0);
        }
        Ok(self.1.to_value())
    }
    fn run(&self, call: &mut Call, function: Function) -> Result<()> {
        call.take_subject()?;
        call.reply = Value::fields([]);
        function(call)
    }
}

impl HasSubject for Inspector {}

impl<T: Component> Param<Inspector> for T {
    type Guard = Box<Self>;
    fn describe(inspector: &mut Inspector) {
        inspector.1.component = T::name().into();
    }
    fn fetch(call: &mut Call) -> Result<Box<Self>> {
        call.peek(2).map(Box::new)
    }
    fn finish(component: Box<Self>, call: &mut Call) -> Result<()> {
        call.reply = component.to_value();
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
    /// The extension point of field editors.
    pub const POINT: &str = "field_editor";

    #[doc(hidden)]
    pub fn new(function: &str, _doc: &str) -> Self {
        Self(qualified(function), FieldEditorInfo::default())
    }

    options! {
        /// The name that a field gives in `#[field(editor = "...")]` to use this editor.
        named(name: &str) => |this| this.1.name = name.into();
    }
}

impl Kind for FieldEditor {
    fn point(&self) -> &'static str {
        Self::POINT
    }
    fn id(&self) -> String {
        self.0.clone()
    }
    fn info(&self) -> Result<Value> {
        if self.1 == FieldEditorInfo::default() {
            bail!("the field editor {} needs a name, or a struct or enum to edit", self.0);
        }
        Ok(self.1.to_value())
    }
    fn run(&self, call: &mut Call, function: Function) -> Result<()> {
        call.reply = call.peek(0)?;
        function(call)
    }
}

/// A type that a [`FieldEditor`] can edit. That is any type that a field can have.
pub trait Editable: Data {}

macro_rules! editable {
    ($($ty:ty),*) => {$(impl Editable for $ty {})*};
}
editable!(
    bool, i8, i16, i32, i64, u8, u16, u32, u64, usize, f32, f64, String, Vec2, Vec3, Vec4, Color, Entity, AssetRef,
    Value
);
impl<T: Data> Editable for Option<T> {}
impl<T: Data> Editable for Vec<T> {}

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
        call.peek(0).map(Box::new)
    }
    fn finish(value: Box<Self>, call: &mut Call) -> Result<()> {
        call.reply = value.to_value();
        Ok(())
    }
}

/// `#[field_mark]` declares a function that runs for each field that the Inspector shows. It can paint on the field's
/// label, or give the label a menu. It takes `&mut Ui`, the [`EntityRef`](crate::EntityRef) and a `&`[`MarkedField`].
pub struct FieldMark(String);

impl FieldMark {
    /// The extension point of field marks. Each is called with a scene, an entity and a [`MarkedField`].
    pub const POINT: &str = "field_mark";

    #[doc(hidden)]
    pub fn new(function: &str, _doc: &str) -> Self {
        Self(qualified(function))
    }
}

impl Kind for FieldMark {
    fn point(&self) -> &'static str {
        Self::POINT
    }
    fn id(&self) -> String {
        self.0.clone()
    }
    fn run(&self, call: &mut Call, function: Function) -> Result<()> {
        call.take_subject().and_then(|()| function(call))
    }
}

impl HasSubject for FieldMark {}

provide!(MarkedField, [FieldMark], |call| call.peek(2)?);
provide!(Ui, [Inspector, FieldEditor, FieldMark], |_call| Ui::new());
provide!(Field, [FieldEditor], |call| call.peek(1)?);
