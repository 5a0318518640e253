//! Stages a plugin that is a folder of scripts, or a project's file of data. Its *loader*, which is another plugin, reads them and registers the
//! extensions. Those belong to the script plugin all the same, so it is listed, replaced and set aside like any other.

use super::loader::{Library, Loader, Refusal, check_id};
use crate::registry::{Handler, Owner, Registry};
use mortise_files::disk::{file_name, path_text};
use mortise_files::plugin_source::{self, PluginSource};
use mortise_value::records::{LoaderInfo, Requirement, point};
use mortise_value::{Data, bail, decode, failure};
use std::path::Path;
use std::rc::Rc;

/// The names of the files of a project that loaders make into plugins.
pub(super) fn project_files(registry: &Registry) -> Vec<String> {
    let names = registry.usable_at(point::LOADER).into_iter().map(|loader| loader.info::<LoaderInfo>().project_file);
    names.filter(|name| !name.is_empty()).collect()
}

impl Loader {
    pub(super) fn stage_folder(&self, folder: &Path, registry: &Registry) -> Result<Library, Refusal> {
        let (name, is_file) = (file_name(folder), !folder.is_dir());
        let id = name.split('.').next().filter(|_| is_file).unwrap_or(&name).to_owned();
        let entry = match PluginSource::of(folder) {
            _ if is_file => Ok(name),
            Some(PluginSource::Script(entry)) => check_id(&id).map(|()| file_name(&entry)),
            Some(_) => Err(failure!("it must be built first: name the library that `mortise plugin build` prints")),
            None => Err(failure!("it has no plugin.lua")),
        };
        let entry = entry.map_err(|error| Refusal::of_file(folder, error))?;
        let stage = || {
            let loaders = registry.usable_at(point::LOADER);
            let reads = |info: LoaderInfo| entry == if is_file { info.project_file } else { info.entry };
            let Some(loader) = loaders.iter().rfind(|loader| reads(loader.info())) else {
                bail!("cannot be loaded: no running plugin can run its {entry}");
            };
            let Handler::Plugin(_, callback) = loader.handler else { unreachable!("the host has no loader") };
            let mailbox = self.introduce(&id, folder, plugin_source::stamp(folder), 0..0);
            let source_folders = vec![folder.to_owned()];
            let owner = Rc::new(Owner { id: id.clone(), serial: mailbox.0, source_folders, ..Owner::default() });
            let arguments = (path_text(folder), id.clone(), mailbox.0).to_bytes();
            let (mut staging, returned) =
                self.collect(&owner, |out| (callback.call)(callback.context, arguments[..].into(), out));
            let version = String::from_value(decode(&self.outcome(&owner, returned, "failed to load")?)?)?;
            let needs = Requirement { plugin: loader.plugin().into(), version: "*".into() };
            staging.add(point::REQUIREMENT, &format!("{id}.(loader)"), needs.to_value(), callback)?;
            let (extensions, interfaces) = (staging.extensions, staging.interfaces);
            Ok(Library {
                owner,
                version,
                path: folder.into(),
                extensions,
                interfaces,
                loader: Some(needs.plugin),
                assets: None,
            })
        };
        stage().map_err(|error| Refusal {
            error: failure!("plugin {id:?} {error}"),
            plugin: Some((id.clone(), String::new())),
        })
    }
}
