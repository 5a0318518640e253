//! What must hold before a staged library is swapped in.

use super::loader::Library;
use super::shared_types::is_shared;
use crate::registry::Registry;
use mortise_value::records::{Requirement, point};
use mortise_value::{Result, bail};

/// The other plugins that a library needs.
pub(super) fn of(library: &Library) -> impl Iterator<Item = Requirement> {
    let requirements = library.extensions.iter().filter(|extension| extension.point == point::REQUIREMENT);
    requirements.map(|extension| extension.info())
}

/// Fails unless each plugin that a library needs is `running`, in a version that will do.
pub(super) fn check_plugins<'a>(library: &Library, running: impl Fn(&str) -> Option<&'a Library>) -> Result<()> {
    for Requirement { plugin, version } in of(library) {
        let Some(other) = running(&plugin) else { bail!("needs the plugin {plugin:?}, which is not loaded") };
        if !semver::VersionReq::parse(&version)?.matches(&other.version.parse()?) {
            bail!("needs version {version} of the plugin {plugin:?}, and this editor has {}", other.version);
        }
    }
    Ok(())
}

/// Fails if the editor or another plugin has one of a library's ids, unless the two `may_share` it.
pub(super) fn check_ids(library: &Library, registry: &Registry, may_share: impl Fn(&str) -> bool) -> Result<()> {
    for extension in &library.extensions {
        let rival = registry.get(&extension.point, &extension.id).filter(|rival| rival.plugin() != library.owner.id);
        if let Some(rival) =
            rival.filter(|rival| !(may_share(rival.plugin()) || (is_shared(rival) && is_shared(extension))))
        {
            let holder = rival.owner().map_or("the editor".into(), |owner| format!("the plugin {:?}", owner.id));
            bail!("cannot have the {} {:?}: {holder} has it", extension.point, extension.id);
        }
    }
    Ok(())
}

/// Fails if one library provides a service, or extends a point, with another signature than a second one declares. The
/// two may be the same library.
pub(super) fn check_signatures(provider: &Library, declarer: &Library) -> Result<()> {
    for provided in &provider.interfaces.provided {
        if let Some(declared) =
            declarer.interfaces.declaration_of(provided).filter(|declared| !declared.accepts(provided))
        {
            let (provider, declarer) = (&provider.owner.id, &declarer.owner.id);
            let declared_by =
                if provider == declarer { "it is declared".into() } else { format!("{declarer:?} declares it") };
            bail!(
                "cannot be loaded: {provider:?} has the {} {:?} as {provided}, but {declared_by} as {declared}",
                provided.kind,
                provided.name
            );
        }
    }
    Ok(())
}
