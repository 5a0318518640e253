//! Declares what a plugin adds to any component's section of the Inspector: menu items, and marks on fields.

use mortise_sdk::kinds::{Draws, HasSubject};
use mortise_sdk::ui::Rect;
use mortise_sdk::{Entity, Scene, extension_points, lends, plain_kinds, record};

record! {
    /// The field for which a [`FieldMark`] is being called.
    pub struct MarkedField {
        /// The stored name of the component.
        component: String,
        /// The name of one of the component's top-level fields.
        field: String,
        /// Where that field's label is.
        label: Rect,
    }
}

plain_kinds! {
    /// `#[component_menu]` declares a function that draws more items in each component's menu in the Inspector.
    ///
    /// The function takes `&mut Ui`, and the component's stored name as a `String`. Its items should act on the selected
    /// entities.
    ComponentMenu at Self::POINT, lends |(component,)| [component];
    /// `#[field_mark]` declares a function that runs for each field that the Inspector shows. It can paint on the field's
    /// label, or give the label a menu. It takes `&mut Ui`, the [`EntityRef`](crate::EntityRef) and a `&`[`MarkedField`].
    FieldMark at Self::POINT, lends |(scene, entity, field)| [scene.entity(entity), field];
}

impl ComponentMenu {
    extension_points! {
        /// The extension point of component menus.
        pub const POINT: fn(component: String) = "component_menu";
    }
}

impl FieldMark {
    extension_points! {
        /// The extension point of field marks.
        pub const POINT: fn(scene: Scene, entity: Entity, field: MarkedField) = "field_mark";
    }
}

lends!(ComponentMenu => String);
lends!(FieldMark => &MarkedField);

impl Draws for ComponentMenu {}
impl Draws for FieldMark {}
impl HasSubject for FieldMark {}
