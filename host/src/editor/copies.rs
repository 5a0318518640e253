//! Play copies: documents that stand in for a tab's own, so that nothing done to them lasts.

use super::Editor;
use mortise_plugin_api::DocumentId;
use mortise_value::{Result, bail};

impl Editor {
    pub(super) fn register_copy_commands(&self) {
        self.add_function("document.begin_copy", |editor, (id,): (u64,)| Ok(editor.begin_copy(DocumentId(id))?.0));
        self.add_function("document.copied_at", |editor, (id,): (u64,)| {
            editor.read(DocumentId(id), |document| Ok(document.copied_at))
        });
        self.add_function("document.end_copy", |editor, (id,): (u64,)| editor.end_copy(DocumentId(id)));
    }

    /// The document that the user sees and edits: the active tab's, or the copy that stands in for it.
    pub fn active(&self) -> DocumentId {
        let tab = self.active_tab();
        self.documents.borrow().copies.get(&tab).map_or(tab, |(copy, _)| *copy)
    }

    /// The tab that a copy stands in for. Any other document is its own original.
    pub fn original(&self, id: DocumentId) -> DocumentId {
        self.documents.borrow().copies.iter().find(|(_, (copy, _))| *copy == id).map_or(id, |(tab, _)| *tab)
    }

    pub fn begin_copy(&self, tab: DocumentId) -> Result<DocumentId> {
        if !self.tabs().contains(&tab) || self.documents.borrow().copies.contains_key(&tab) {
            bail!("only a scene that is open and not playing can be copied for play");
        }
        self.write(tab, |document| document.steps_mut().finish_gesture())?;
        self.file_history.steps.borrow_mut().finish_gesture();
        let (document, plugin) =
            (self.read(tab, |document| Ok(document.copy()))?, self.caller().map(|owner| owner.id.clone()));
        let mut documents = self.documents.borrow_mut();
        let copy = documents.insert(document);
        documents.copies.insert(tab, (copy, plugin.unwrap_or_default()));
        self.log.repaint();
        Ok(copy)
    }

    pub fn end_copy(&self, copy: DocumentId) -> Result<()> {
        let tab = self.original(copy);
        if tab != copy {
            self.write(copy, |_| ())?;
            self.documents.borrow_mut().drop_copy(tab);
            self.log.repaint();
        }
        Ok(())
    }

    /// Ends the copies that a plugin began, since nothing else would now.
    pub(crate) fn end_copies_of(&self, plugin: &str) {
        let copies = self.documents.borrow().copies.clone().into_values();
        copies.filter(|(_, holder)| holder == plugin).for_each(|(copy, _)| self.report(self.end_copy(copy)));
    }
}
