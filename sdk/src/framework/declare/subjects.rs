//! The parameters of a function that works on one entity, its *subject*.

use crate::framework::runtime::call::{Argument, Call, Param};
use crate::framework::scene::{Component, EntityRef, exact_name};
use mortise_value::{Result, Value};

/// Marks the kinds whose function works on one entity. The kind lends that as an [`EntityRef`], and the function can
/// take it.
pub trait HasSubject {}

#[diagnostic::do_not_recommend]
impl<K: HasSubject> Argument<K> for EntityRef {
    fn fetch(call: &mut Call, _: usize, _: &str) -> Result<Self> {
        call.lent().copied()
    }
}

/// Says which of the subject's components of one type a call is about: the type's stored name, and the component's
/// number. A kind lends this if an entity can have several. Otherwise the function gets the first.
#[derive(Clone)]
pub struct WhichComponent(pub &'static str, pub u32);

impl WhichComponent {
    /// Returns the name by which the component of this type is to be read and written.
    pub fn name(call: &Call, ty: &str) -> String {
        call.lent_if_any::<Self>().filter(|which| which.0 == ty).map_or_else(|| ty.into(), |it| exact_name(ty, it.1))
    }
}

/// A kind whose function can borrow components. By default they are those of its [subject](HasSubject).
pub trait TakesComponents {
    /// Notes, when the plugin loads, that the function takes the component with this stored name.
    fn note_component(&mut self, _name: &'static str) {}

    /// Returns the fields of a component that the function is about to borrow.
    fn read(call: &mut Call, name: &str) -> Result<Value> {
        call.lent::<EntityRef>()?.value(&WhichComponent::name(call, name))
    }

    /// Takes the fields of a component that the function has borrowed mutably. If the function has removed the
    /// component, it stays removed.
    fn write(call: &mut Call, name: &str, fields: Value) -> Result<()> {
        let (subject, name) = (call.lent::<EntityRef>()?, &WhichComponent::name(call, name));
        if subject.has_named(name) { subject.set_value(name, &fields) } else { Ok(()) }
    }
}

#[diagnostic::do_not_recommend]
impl<K: TakesComponents, T: Component> Param<K> for T {
    type Guard = Box<Self>;
    fn describe(declaration: &mut K) {
        declaration.note_component(T::name());
    }
    fn fetch(call: &mut Call) -> Result<Box<Self>> {
        T::from_value(K::read(call, T::name())?).map(Box::new)
    }
    fn finish(component: Box<Self>, call: &mut Call) -> Result<()> {
        K::write(call, T::name(), component.to_value())
    }
}
