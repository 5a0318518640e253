//! Single entries of a component's map. Changing one costs the same however large the map is.

use crate::{Changes, Data, Editor, Entity, EntityRef, Result};

impl EntityRef {
    /// One entry of a field that is a map with texts for keys.
    pub fn entry<T: Data>(self, component: &str, field: &str, key: &str) -> Result<Option<T>> {
        let place = (component.to_owned(), field.to_owned(), key.to_owned());
        Editor::new().run("document.entry", (self.scene, self.id, place))
    }

    /// Sets one entry of such a field, or removes it. The map is then sorted by key.
    pub fn set_entry<T: Data>(self, component: &str, field: &str, key: &str, value: Option<T>) -> Result<()> {
        let place = (component.to_owned(), field.to_owned(), key.to_owned());
        Editor::new().run("document.set_entry", (self.scene, self.id, place, value))
    }
}

impl Changes {
    /// Some of the unread changes to a component type are known to be to just one entry of a map. This gives the
    /// entity and the key for each of those. Call it before [`Changes::read`], which reports them as well.
    pub fn changed_entries(&self, component: &str) -> Vec<(Entity, String)> {
        let asked = (self.scene, self.cursor, component.to_owned());
        // A closed scene has no changes.
        Editor::new().run("document.changed_entries", asked).unwrap_or_default()
    }
}
