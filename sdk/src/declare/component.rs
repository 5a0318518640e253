//! Declares a component type.

use super::parameters::Kind;
use crate::component::qualified;
use crate::records::{ComponentInfo, point};
use crate::{Component, Data, Result, Value};

/// The options of `#[component(...)]`.
///
/// Two more choose its stored name, which is otherwise `plugin.Type`:
///
/// - `view = "other.Type"` makes the struct a typed view of another plugin's component, with any
///   of its fields. Nothing is registered.
/// - `name = "Type"` registers it under exactly that name, as a replacement for a built-in does.
pub struct ComponentType(ComponentInfo);

impl ComponentType {
    #[doc(hidden)]
    pub fn of<T: Component>(doc: &str) -> Self {
        let ty = super::schema::fields_of::<T>();
        Self(ComponentInfo { name: T::name().into(), doc: doc.into(), ty, ..ComponentInfo::default() })
    }

    options! {
        /// Its icon, from [`icons`](crate::icons).
        icon(icon: &str) => |this| this.0.icon = icon.into();
        /// Every new entity has one, and it cannot be removed.
        essential() => |this| this.0.essential = true;
        /// It follows from other data, so it is neither saved nor in the history.
        derived() => |this| this.0.derived = true;
        /// The Inspector leaves it out.
        hidden() => |this| this.0.hidden = true;
        /// The Inspector shows lower ones first; the default is zero.
        order(order: i32) => |this| this.0.order = order;
        /// An earlier name: `"Type"` in this plugin, or a whole stored name such as `"other.Type"`.
        was(name: &str) => |this| this.0.was.push(if name.contains('.') { name.into() } else { qualified(name) });
    }

    /// Components that are added with it and stay as long as it does: `requires(Transform, Body)`.
    #[must_use]
    pub fn requires<T: Component>(mut self) -> Self {
        self.0.requires.push(T::name().into());
        self
    }
}

impl Kind for ComponentType {
    fn point(&self) -> &'static str {
        point::COMPONENT
    }
    fn id(&self) -> String {
        self.0.name.clone()
    }
    fn info(&self) -> Result<Value> {
        Ok(self.0.to_value())
    }
}

/// Registers a component type that is declared elsewhere as a view, as the `transform` plugin does
/// with the SDK's `Transform`.
#[macro_export]
macro_rules! register_component {
    ($component:ty) => {
        $crate::__register!(<$component as $crate::Component>::declaration(), |_| Ok(()));
    };
}
