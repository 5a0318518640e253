//! Reads and edits an entity's components when it has several of one type.

use super::{Component, EntityRef, Scene};
use crate::framework::extensions::host_functions;
use mortise_value::{Result, failure};

/// Returns the name that means exactly the component of a type that has this number, such as `Script#1`.
pub fn exact_name(component: &str, number: u32) -> String {
    format!("{component}#{number}")
}

/// An entity can have several components of a type that is marked `#[component(multiple)]`. [`EntityRef::add`] then adds
/// another, and the other methods mean the first.
///
/// Each of them has a *number*, which stays the same when others come and go. An *index* is its present place among
/// them, from zero.
impl EntityRef {
    /// Returns a copy of each of the entity's `T`s, in order.
    pub fn all<T: Component>(self) -> Vec<T> {
        let read = |number| T::from_value(self.value(&exact_name(T::name(), number)).ok()?).ok();
        self.component_numbers(T::name()).into_iter().filter_map(read).collect()
    }

    /// Reads the `T` at an index, lets `change` edit it, and writes it back.
    pub fn update_at<T: Component>(self, index: usize, change: impl FnOnce(&mut T)) -> Result<()> {
        let name = self.name_at(T::name(), index)?;
        let mut component = T::from_value(self.value(&name)?)?;
        change(&mut component);
        self.set_value(&name, &component.to_value())
    }

    /// Removes the `T` at an index.
    pub fn remove_at<T: Component>(self, index: usize) -> Result<()> {
        self.remove_named(&self.name_at(T::name(), index)?)
    }

    /// Returns the numbers of the entity's components of a type, in order.
    pub fn component_numbers(self, component: &str) -> Vec<u32> {
        let asked = (self.scene.0, Some(self.id), component.to_owned());
        self.scene.read(host_functions::COMPONENT_NUMBERS, asked).unwrap_or_default()
    }

    /// Returns the name that means the component of a type at an index. The methods that take a name all accept it.
    pub fn name_at(self, component: &str, index: usize) -> Result<String> {
        let numbers = self.component_numbers(component);
        let number = numbers.get(index).ok_or_else(|| {
            failure!("{:?} has {} of {component}, and not {}", self.name(), numbers.len(), index.saturating_add(1))
        })?;
        Ok(exact_name(component, *number))
    }
}

impl Scene {
    /// Returns every number that a component of this type has on some entity, in order.
    pub fn component_numbers(self, component: &str) -> Vec<u32> {
        self.read(host_functions::COMPONENT_NUMBERS, (self.0, None, component.to_owned())).unwrap_or_default()
    }
}
