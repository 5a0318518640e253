//! Component types, and the options of `#[component(...)]`.

use super::columns::Fielded;
use crate::builder_methods;
use crate::framework::runtime::call::{Description, Kind};
use crate::framework::runtime::names::{is_own_module, qualified, short_name};
use crate::framework::schema::fields_of;
use mortise_value::records::{ComponentInfo, ComponentRecord, point};
use mortise_value::{Data, Result};

/// A struct that entities can have. Implement it with `#[derive(Component, Default)]`.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a component", note = "add #[derive(Component, Default)]")]
pub trait Component: Data + Default + Fielded {
    /// Returns its *stored name*, which is the name that scene files use, such as `spinner.Spinner`.
    fn name() -> &'static str;

    /// Returns the component as plain values, for an [`EntityRecord`](crate::records::EntityRecord).
    fn to_record(&self) -> ComponentRecord {
        ComponentRecord { name: Self::name().into(), enabled: true, fields: self.to_value(), ..Default::default() }
    }

    #[doc(hidden)]
    fn declaration() -> ComponentType;
}

/// The options of `#[component(...)]`.
///
/// A component's stored name is normally `plugin.Type`. In a library crate it is `crate.Type`, so all the plugins that
/// use the library have one and the same type. Besides the methods below, there are two options that change the name:
///
/// - `view = "other.Type"` makes the struct a *view*: a typed way to read and write another plugin's component. It can
///   have any subset of that component's fields. Nothing is registered.
/// - `name = "Type"` registers the component under exactly that name. Use this to replace a built-in component.
pub struct ComponentType(ComponentInfo);

impl ComponentType {
    #[doc(hidden)]
    pub fn of<T: Component>(doc: &str) -> Self {
        let ty = fields_of::<T>();
        Self(ComponentInfo { name: T::name().into(), doc: doc.into(), ty, ..ComponentInfo::default() })
    }

    /// Says in which module the struct is. One from a library takes over the data that it had under the plugin's id.
    #[doc(hidden)]
    #[must_use]
    pub fn declared_in(mut self, module: &str) -> Self {
        self.0.shared = !is_own_module(module);
        let short = short_name(&self.0.name).to_owned();
        if self.0.shared && qualified(&short) != self.0.name { self.was(&short) } else { self }
    }

    builder_methods! {
        /// Its icon, from [`icons`](crate::icons).
        icon(icon: &str) => |this| this.0.icon = icon.into();
        /// Gives every new entity this component, which then cannot be removed.
        essential() => |this| this.0.essential = true;
        /// Lets an entity have several of this component.
        multiple() => |this| this.0.multiple = true;
        /// Marks the component as computed from other data. It is neither saved nor in the undo history.
        derived() => |this| this.0.derived = true;
        /// Hides the component from the Inspector.
        hidden() => |this| this.0.hidden = true;
        /// Its position in the Inspector, which shows lower numbers first. The default is zero.
        order(order: i32) => |this| this.0.order = order;
        /// An earlier name of the component. Write `"Type"` for a name in this plugin, or a whole stored name such as
        /// `"other.Type"`.
        was(name: &str) => |this| this.0.was.push(if name.contains('.') { name.into() } else { qualified(name) });
    }

    /// Adds the fields of another view of the same component.
    #[must_use]
    pub fn with_fields_of<T: Component>(mut self) -> Self {
        self.0.ty.fields.extend(fields_of::<T>().fields);
        self
    }

    /// Lists components that are added with this one and cannot be removed while it is there:
    /// `requires(Transform, Body)`.
    #[must_use]
    pub fn requires<T: Component>(mut self) -> Self {
        self.0.requires.push(T::name().into());
        self
    }
}

impl Kind for ComponentType {
    fn describe(&self) -> Result<Description> {
        Ok(Description::new(point::COMPONENT, &self.0.name, &self.0))
    }
}

/// Registers a component type whose struct is declared elsewhere as a view. For example, the `transform` plugin
/// registers the SDK's `Transform` in this way.
#[macro_export]
macro_rules! register_component {
    ($component:ty) => {
        $crate::register_extension!(<$component as $crate::Component>::declaration(), |_| Ok(()));
    };
}
