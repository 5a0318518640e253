//! A glTF file in the making: its lists, its one buffer and the extensions that it uses.

use super::Form;
use crate::{accessor_type, glb, lights};
use mortise_sdk::bytemuck::cast_slice;
use mortise_sdk::prelude::*;
use mortise_sdk_pictures::ExportedPicture;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};

pub const WEBP: &str = "EXT_texture_webp";

pub struct Document<'a> {
    pub export: &'a mut Export,
    form: Form,
    /// glTF forbids an empty list, so each comes with its first item.
    lists: BTreeMap<&'static str, Vec<Value>>,
    buffer: Vec<u8>,
    extensions: BTreeSet<&'static str>,
}

impl<'a> Document<'a> {
    pub fn new(export: &'a mut Export, form: Form) -> Self {
        Self { export, form, lists: BTreeMap::new(), buffer: Vec::new(), extensions: BTreeSet::new() }
    }

    /// Adds an item to a list, and gives its index.
    pub fn push(&mut self, list: &'static str, item: Value) -> usize {
        let list = self.lists.entry(list).or_default();
        list.push(item);
        list.len() - 1
    }

    /// [`Document::push`], unless the list has an equal item.
    pub fn push_once(&mut self, list: &'static str, item: Value) -> usize {
        let known = self.lists.get(list).and_then(|list| list.iter().position(|other| *other == item));
        known.unwrap_or_else(|| self.push(list, item))
    }

    /// Gives an object an extension.
    pub fn extend(&mut self, object: &mut Value, name: &'static str, extension: Value) {
        self.extensions.insert(name);
        object["extensions"][name] = extension;
    }

    /// Adds bytes to the buffer, and gives the index of their view.
    pub fn view(&mut self, bytes: &[u8], target: Option<u32>) -> usize {
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        let mut view = json!({ "buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len() });
        if let Some(target) = target {
            view["target"] = target.into();
        }
        self.buffer.extend_from_slice(bytes);
        self.push("bufferViews", view)
    }

    /// Adds numbers to the buffer, and gives an accessor whose elements have `width` of them each.
    pub fn floats(&mut self, numbers: &[f32], width: usize, target: Option<u32>) -> Value {
        let view = self.view(cast_slice(numbers), target);
        json!({ "bufferView": view, "componentType": 5126, "count": numbers.len() / width, "type": accessor_type(width) })
    }

    pub fn image(&mut self, picture: ExportedPicture) {
        let mut image = json!({ "name": picture.name, "mimeType": picture.format.to_mime_type() });
        match self.form {
            Form::Binary => image["bufferView"] = self.view(&picture.file, None).into(),
            Form::SideFiles => {
                let extension = picture.extension();
                image["uri"] = uri(&self.export.side_file(&picture.name, extension, picture.file)).into();
            }
        }
        self.push("images", image);
    }

    pub fn finish(mut self) -> Result<()> {
        let mut root = json!({ "asset": { "version": "2.0", "generator": lights::GENERATOR }, "scene": 0 });
        if let Some(lights) = self.lists.remove("lights") {
            self.extend(&mut root, "KHR_lights_punctual", json!({ "lights": lights }));
        }
        if !self.extensions.is_empty() {
            root["extensionsUsed"] = json!(self.extensions);
        }
        // A WebP picture is written without a fallback.
        if self.extensions.contains(WEBP) {
            root["extensionsRequired"] = json!([WEBP]);
        }
        self.lists.into_iter().for_each(|(name, list)| root[name] = list.into());
        if !self.buffer.is_empty() {
            root["buffers"] = json!([{ "byteLength": self.buffer.len() }]);
        }
        let file = match self.form {
            Form::Binary => glb::join(serde_json::to_vec(&root)?, self.buffer)?,
            Form::SideFiles => {
                if !self.buffer.is_empty() {
                    root["buffers"][0]["uri"] = uri(&self.export.side_file("", "bin", self.buffer)).into();
                }
                serde_json::to_vec_pretty(&root)?
            }
        };
        self.export.write(file);
        Ok(())
    }
}

fn uri(file: &str) -> String {
    const ENCODED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
    utf8_percent_encode(file, ENCODED).to_string()
}
