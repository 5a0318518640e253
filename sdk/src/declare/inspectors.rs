//! Declares custom editors for a component or for one field. The plugin that shows the Inspector
//! finds and calls them.

use super::parameters::{Call, Function, HasSubject, Kind, Param};
use crate::component::qualified;
use crate::glam::{Vec2, Vec3, Vec4};
use crate::ui::{Rect, Ui};
use crate::{AssetRef, Color, Component, Data, Entity, Field, Result, Type, Value, bail, record};

record! {
    /// Describes an extension at [`Inspector::POINT`], which is called with a scene, an entity and
    /// the component's value, and returns the fields that it knows, edited.
    pub struct InspectorInfo {
        /// The stored name of its component.
        component: String,
    }

    /// What a [`FieldMark`] is asked about.
    pub struct MarkedField {
        /// The stored name of the component.
        component: String,
        /// One of its own fields.
        field: String,
        /// Where that field's label is.
        label: Rect,
    }

    /// Describes an extension at [`FieldEditor::POINT`], which is called with a value and its
    /// [`Field`], and returns the value, edited.
    pub struct FieldEditorInfo {
        /// The `editor` hint that asks for it; if empty, the struct or enum named `type_name`.
        name: String,
        /// The name of the type that it edits.
        type_name: String,
    }
}

/// `#[inspector]`: draws a component's section of the Inspector, in place of its default fields.
///
/// It takes `&mut Ui` and the component (or a view of another plugin's) as `&mut T`, and may take
/// its [`EntityRef`](crate::EntityRef). What it changes is applied to every selected entity.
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

/// `#[field_editor]`: draws the value of every field of a `#[derive(Data)]` type. With a name,
/// `#[field_editor("percent")]`, it draws the fields that say `#[field(editor = "percent")]`.
///
/// It takes `&mut Ui` and the value as `&mut T`, and may take `&Field` for the name and hints.
pub struct FieldEditor(String, FieldEditorInfo);

impl FieldEditor {
    /// The extension point of field editors.
    pub const POINT: &str = "field_editor";

    #[doc(hidden)]
    pub fn new(function: &str, _doc: &str) -> Self {
        Self(qualified(function), FieldEditorInfo::default())
    }

    options! {
        /// The name by which fields ask for it.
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

/// A type that a [`FieldEditor`] can take: any field type.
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

/// `#[field_mark]`: runs for each field that the Inspector shows, to paint on its label or give that
/// a menu. It takes `&mut Ui`, the [`EntityRef`](crate::EntityRef) and a `&`[`MarkedField`].
pub struct FieldMark(String);

impl FieldMark {
    /// Its extension point, which is called with a scene, an entity and a [`MarkedField`].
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
