//! Discards a type's unclaimed data in every scene and prefab of the project, as one undo step.

use super::Editor;
use super::documents::whole_text;
use crate::document::Document;
use crate::files::project::Project;
use mortise_value::records::{point, service};
use mortise_value::{Entity, Result, Value, failure};

/// A component that holds values of other components, and its new fields.
type Cleaned = (Entity, &'static str, Value);

impl Editor {
    /// Gives the number of entities that had any.
    pub(super) fn discard_in_project(&self, component: &str) -> Result<usize> {
        let scenes = self.project.borrow().as_ref().map(Project::scenes).unwrap_or_default();
        self.transaction("Discard Unclaimed Data", || {
            let mut count = 0;
            for path in scenes.into_iter().filter(|path| self.tab_of(path).is_none()) {
                let mut document = self.read_scene(&path)?;
                let cleaned = self.cleaned(self.holders(&document), component)?;
                let discarded = discard(&mut document, component, cleaned)?;
                if discarded > 0 {
                    self.write_file(&path, whole_text(&document).as_bytes())?;
                }
                count += discarded;
            }
            for tab in self.tabs() {
                let cleaned = self.cleaned(self.read(tab, |document| Ok(self.holders(document)))?, component)?;
                count += self.edit(tab, |document| discard(document, component, cleaned))?;
            }
            Ok(count)
        })
    }

    /// Whether the hidden fields of a component type hold values of other components.
    pub(super) fn holds_other_components(&self, component: &str) -> bool {
        self.provides(point::SERVICE, &service::discard_held(component))
    }

    fn holders(&self, document: &Document) -> Vec<Cleaned> {
        let types = document.layouts().map(|layout| layout.name).filter(|name| self.holds_other_components(name));
        let each = |name| {
            document
                .with(name)
                .into_iter()
                .filter_map(move |entity| Some((entity, name, document.row(entity, name)?.value())))
        };
        types.flat_map(each).collect()
    }

    /// Those of the holders that hold unclaimed data of a component, without that data.
    fn cleaned(&self, holders: Vec<Cleaned>, component: &str) -> Result<Vec<Cleaned>> {
        let mut cleaned = Vec::new();
        for (entity, name, old) in holders {
            let new = self.ask(&service::discard_held(name), (component.to_owned(), old.clone()));
            let new: Value = new.ok_or_else(|| failure!("nothing was discarded, since {name} could not be cleaned"))?;
            cleaned.extend((new != old).then_some((entity, name, new)));
        }
        Ok(cleaned)
    }
}

fn discard(document: &mut Document, component: &str, cleaned: Vec<Cleaned>) -> Result<usize> {
    // What is derived follows from its sources, which are cleaned too.
    let has_own = |entity: &Entity| {
        let row =
            document.row(*entity, component).filter(|row| !row.derived && document.node(*entity).owner == Entity::NONE);
        row.is_some_and(|row| row.layout.info.is_none() || !row.unclaimed().is_empty())
    };
    let own: Vec<Entity> = document.with(component).into_iter().filter(has_own).collect();
    let count = own.len() + cleaned.len();
    own.into_iter().try_for_each(|entity| document.discard(entity, component, ""))?;
    cleaned.into_iter().try_for_each(|(entity, name, fields)| document.set(entity, name, fields))?;
    Ok(count)
}
