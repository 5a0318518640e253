//! The import settings and the materials of the selected models, in the Inspector.

use crate::browsing::selected_files::reveal;
use crate::import_export::extracting::{extract_materials, set_import_settings};
use crate::library::Library;
use crate::library::import_settings::ImportSettings;
use mortise_sdk::prelude::*;
use mortise_sdk::title_case;
use std::collections::BTreeMap;

/// What was read for the models that are shown.
#[derive(State, Default)]
pub struct ShownModels {
    /// The models, and the library's count of changes when they were read.
    #[field(skip)]
    of: (Vec<String>, u64),
    /// The last model's settings.
    #[field(skip)]
    settings: Option<Result<ImportSettings>>,
    #[field(skip)]
    differ: bool,
    #[field(skip)]
    stand_ins: BTreeMap<String, AssetRef>,
}

impl ShownModels {
    fn read(&mut self, editor: &Editor, models: &[String], last: &str) -> Result<()> {
        let library = editor.state::<Library>()?;
        if self.of.0 == models && self.of.1 == library.change_count {
            return Ok(());
        }
        let (settings, pose) = (library.settings(editor, last), |settings: ImportSettings| settings.pose());
        *self = Self {
            of: (models.into(), library.change_count),
            differ: models.iter().any(|model| library.settings(editor, model).map(pose) != settings.clone().map(pose)),
            stand_ins: settings.as_ref().map(|it| library.stand_ins(editor, last, it)).unwrap_or_default(),
            settings: Some(settings),
        };
        Ok(())
    }

    /// Draws the settings of the last model. An edit goes to them all.
    pub fn settings(&mut self, ui: &mut Ui, models: &[String]) -> Result<()> {
        let (mut editor, Some(last)) = (ui.editor(), models.last()) else { return Ok(()) };
        self.read(&editor, models, last)?;
        let old = match self.settings.clone().unwrap_or_else(|| Ok(ImportSettings::default())) {
            Ok(settings) => settings.to_value(),
            Err(error) => return Ok(_ = ui.label(Text::new(error.to_string()).color(Role::Error).wrap())),
        };
        let mut value = old.clone();
        ui.fields(&ImportSettings::ty(), &mut value);
        let takes_all = self.differ && ui.button("Give These Settings to All").clicked();
        let Value::Struct(mut changed) = value else { return Ok(()) };
        changed.retain(|(name, new)| name != "materials" && (takes_all || old.field(name) != Some(new)));
        if !changed.is_empty() {
            let set = || set_import_settings(&mut Editor::current(), models.into(), Value::Struct(changed));
            editor.transaction("Set Import Settings", set)?;
        }
        if models.len() > 1 && ui.button("Extract Materials").clicked() {
            extract(&mut editor, models.into(), None)?;
        }
        Ok(())
    }

    /// Lists a file's parts. A material has a button that leads to a file in which it can be edited.
    pub fn parts(&self, ui: &mut Ui, file: &str) -> Result<()> {
        let mut editor = ui.editor();
        let parts = editor.state::<Library>()?.loaded.get(file).map(|loaded| loaded.parts.clone()).unwrap_or_default();
        for part in parts.present().filter(|part| !part.key.is_empty()) {
            let stand_in = self.stand_ins.get(&part.key).filter(|_| self.of.0 == [file]);
            let verb = if stand_in.is_some() { "Edit" } else { "Extract" };
            let row = |ui: &mut Ui| {
                let button = Button::new(verb).label(&format!("{verb} {}", part.name()));
                ui.label(part.name());
                part.kind == "material" && ui.align_right(|ui| ui.button(button)).clicked()
            };
            if ui.scope((&part.kind, &part.key), |ui| ui.property(&title_case(&part.kind), row)) {
                match stand_in {
                    Some(material) => reveal(&mut editor, Some(material.clone()))?,
                    None => extract(&mut editor, vec![file.into()], Some(part.key.clone()))?,
                }
            }
        }
        Ok(())
    }
}

/// Extracts materials, and shows the first for editing.
fn extract(editor: &mut Editor, models: Vec<String>, key: Option<String>) -> Result<()> {
    let files = editor.transaction("Extract Materials", || extract_materials(&mut Editor::current(), models, key))?;
    files.first().map_or(Ok(()), |file| reveal(editor, Some(AssetRef::new(file))))
}
