//! Reads and writes single entries of a map in a component. Changing one entry costs the same however large the map is.

use super::{Changes, EntityRef};
use crate::framework::extensions::{Callable, host_functions};
use mortise_value::{Data, Entity, Result};

impl EntityRef {
    /// Returns one entry of a field that is a map with text keys, or `None` if the map has no such key.
    pub fn entry<T: Data>(self, component: &str, field: &str, key: &str) -> Result<Option<T>> {
        let place = (component.to_owned(), field.to_owned(), key.to_owned());
        host_functions::MAP_ENTRY.call((self.scene.0, self.id, place))?.map(T::from_value).transpose()
    }

    /// Sets one entry of a field that is a map with text keys, or removes the entry if `value` is `None`. The map is
    /// then sorted by key.
    pub fn set_entry<T: Data>(self, component: &str, field: &str, key: &str, value: Option<T>) -> Result<()> {
        let place = (component.to_owned(), field.to_owned(), key.to_owned());
        host_functions::SET_MAP_ENTRY.call((self.scene.0, self.id, place, value.as_ref().map(T::to_value)))
    }
}

impl Changes {
    /// Lists the unread changes to a component type that are known to affect only one entry of a map. Each is the
    /// entity and the entry's key. Call this before [`Changes::read`], which reports the same changes too.
    pub fn changed_entries(&self, component: &str) -> Vec<(Entity, String)> {
        let asked = (self.scene.0, self.cursor, component.to_owned());
        self.scene.read(host_functions::CHANGED_MAP_ENTRIES, asked).unwrap_or_default()
    }
}
