//! Makes a plugin of `bevy-types.json`, and lists the components that it has no type for.

use crate::levels;
use crate::registry::{Registry, texts};
use crate::schemas::Schemas;
use mortise_sdk::extensions::point;
use mortise_sdk::kinds::{Description, Loader, ScriptPlugin};
use mortise_sdk::prelude::*;
use mortise_sdk::records::ComponentInfo;
use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::Rc;

pub const FILE: &str = "bevy-types.json";

/// Bevy makes these from a level's nodes.
const FROM_NODES: [&str; 16] = [
    "Transform",
    "GlobalTransform",
    "TransformTreeChanged",
    "Name",
    "ChildOf",
    "Children",
    "Mesh3d",
    "Camera",
    "Camera3d",
    "Projection",
    "PointLight",
    "SpotLight",
    "DirectionalLight",
    "GltfExtras",
    "InheritedVisibility",
    "ViewVisibility",
];

pub struct Types {
    pub registry: Registry,
    /// The path of each component that has a type in the editor, by its stored name.
    pub paths: BTreeMap<String, String>,
    /// The others, each with the reason.
    pub left_out: BTreeMap<String, String>,
}

services! {
    /// The plugin that is made from the file provides this. It leaves its types in [`HANDED_OVER`], as they are no value.
    const HAND_OVER: fn() = "bevy.types/1";
}

thread_local!(static HANDED_OVER: Cell<Option<Rc<Types>>> = const { Cell::new(None) });

/// It is `None` unless the open project is that of a Bevy game.
pub fn current() -> Option<Rc<Types>> {
    HAND_OVER.call_or_log(()).and_then(|()| HANDED_OVER.take())
}

/// `game::ai::Patrol` is `bevy.game.ai.Patrol`. A generic type's arguments are part of its last word.
pub fn stored_name(path: &str) -> String {
    let (base, arguments) = path.split_once('<').unwrap_or((path, ""));
    let words = arguments
        .split(|letter: char| !letter.is_alphanumeric() && !"_:".contains(letter))
        .filter_map(|it| it.rsplit(':').next());
    let arguments = String::from_iter(words.filter(|word| !word.is_empty()).map(|word| format!("_{word}")));
    format!("bevy.{}{arguments}", base.replace("::", "."))
}

fn describe(registry: &Registry, path: &str) -> Result<ComponentInfo> {
    let entry = registry.entry(path);
    if path.starts_with("bevy_") && FROM_NODES.contains(&path.rsplit(':').next().unwrap_or(path)) {
        bail!("Bevy makes it from the level's own nodes");
    } else if entry["componentInfo"]["relationshipKind"] == "RelationshipTarget" {
        bail!("Bevy fills it in from the other side of its relationship");
    }
    Ok(ComponentInfo {
        name: stored_name(path),
        was: texts(&entry["was"]).map(stored_name).collect(),
        doc: entry["doc"].as_str().unwrap_or(path).into(),
        icon: icons::EXTENSION.into(),
        ty: Schemas::of_component(registry, path)?,
        order: if path.starts_with("bevy_") { 10 } else { 0 },
        ..ComponentInfo::default()
    })
}

#[declare_as(Loader, project_file = FILE)]
fn load(loading: &mut ScriptPlugin) -> Result<()> {
    let registry = Registry::read(&loading.folder).map_err(|error| error.within(loading.folder.display()))?;
    let (mut paths, mut left_out) = (BTreeMap::new(), BTreeMap::new());
    for path in
        registry.0.keys().filter(|path| registry.reflects(path, "Component") && !registry.reflects(path, "Resource"))
    {
        let add = |info: ComponentInfo| {
            loading.add(&info.name, Description::new(point::COMPONENT, &info.name, &info), |_| Ok(()))
        };
        match describe(&registry, path).and_then(add) {
            Ok(()) => drop(paths.insert(stored_name(path), path.clone())),
            Err(reason) => drop(left_out.insert(path.clone(), reason.to_string())),
        }
    }
    for (path, reason) in left_out.iter().filter(|(path, _)| !path.starts_with("bevy_")) {
        log::warn!("the component {path} cannot be edited: {reason}");
    }
    let types = Rc::new(Types { registry, paths, left_out });
    loading.add(HAND_OVER.name(), Description::new(point::SERVICE, HAND_OVER.name(), &()), move |_| {
        HANDED_OVER.set(Some(types.clone()));
        Ok(())
    })?;
    let (begin, end) = ("bevy-types.begin", "bevy-types.end");
    loading.add(begin, Description::new(point::LOAD, begin, &()), |_| levels::follow_project(&Editor::current()))?;
    loading.add(end, Description::new(point::UNLOAD, end, &()), |_| levels::leave_project(&Editor::current()))
}

/// Gives the game's components that cannot be edited, each with the reason.
#[command("bevy.left_out", hidden)]
fn left_out() -> BTreeMap<String, String> {
    current().map(|types| types.left_out.clone()).unwrap_or_default()
}

#[panel("Bevy Types", closed, dock = Dock::Bottom, icon = icons::EXTENSION)]
fn types(ui: &mut Ui) {
    let Some(types) = current() else {
        return ui.hint(
            icons::EXTENSION,
            "This project has no bevy-types.json. A game with mortise-bevy writes that when it runs.",
        );
    };
    ui.label(format!(
        "{} of the game's components can be edited, and {} cannot.",
        types.paths.len(),
        types.left_out.len()
    ));
    let mut listed = Vec::from_iter(&types.left_out);
    listed.sort_by_key(|(path, _)| path.starts_with("bevy_"));
    ui.scroll("left out", |ui| {
        for (path, reason) in listed {
            ui.horizontal(|ui| [ui.label(path), ui.label(Text::new(reason).weak())]);
        }
    });
}
