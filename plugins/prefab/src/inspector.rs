//! Instances in the Inspector: the list of overrides, and the mark beside each overridden field.

use crate::commands::{apply_in, is_of_model, open_source, revert_in};
use crate::instances::Prefabs;
use crate::overrides::{current_key, is_within};
use crate::{BrokenPrefab, NestedPrefab, Prefab, instance_of};
use mortise_sdk::declare::MarkedField;
use mortise_sdk::prelude::*;
use mortise_sdk::{short_name, title_case};

/// The rest are counted.
const MOST_LISTED: usize = 40;

/// Such as `Mesh Renderer Color`, or `Light Removed`.
fn title(key: &str) -> String {
    key.split('/').map(|step| title_case(short_name(step).trim_start_matches('@'))).collect::<Vec<_>>().join(" ")
}

/// Edits wait until the Inspector has finished with the component, which they may replace.
#[derive(State, Default)]
struct DeferredEdit {
    #[field(skip)]
    action: Option<(Action, EntityRef, Entity, String)>,
}

type Action = fn(Editor, EntityRef, Option<Entity>, Option<String>) -> Result<()>;

fn choose(ui: &Ui, is_revert: bool, root: EntityRef, entity: Entity, key: &str) -> Result<()> {
    let (action, command): (Action, _) =
        if is_revert { (revert_in, "prefab.revert_chosen") } else { (apply_in, "prefab.apply_chosen") };
    ui.editor().state::<DeferredEdit>()?.action = Some((action, root, entity, key.into()));
    ui.editor().run_later(command)
}

fn carry_out(editor: Editor, label: &str) -> Result<()> {
    let Some((action, root, entity, key)) = editor.state::<DeferredEdit>()?.action.take() else { return Ok(()) };
    editor.transaction(&format!("{label} {}", title(&key)), || {
        for (root, other) in counterparts(editor, root, entity, &key) {
            action(editor, root, Some(other), Some(key.clone()))?;
        }
        action(editor, root, Some(entity), Some(key.clone()))
    })
}

/// The entities in the other selected instances that have the same override as the one that the Inspector shows.
fn counterparts(editor: Editor, root: EntityRef, entity: Entity, key: &str) -> Vec<(EntityRef, Entity)> {
    let ids = |root| Some(editor.state::<Prefabs>().ok()?.instance(editor, root).ok()?.ids);
    let counterpart = |selected: EntityRef| {
        let other = if root.scene().entity(entity).is_selected() {
            selected.id()
        } else {
            ids(instance_of(selected)?)?.in_instance(ids(root)?.in_prefab(entity))
        };
        Some((overriding(editor, root.scene().entity(other), key)?, other)).filter(|_| other != entity)
    };
    root.scene().selected().into_iter().filter_map(counterpart).collect()
}

#[command("prefab.revert_chosen", hidden)]
fn revert_chosen(editor: &mut Editor) -> Result<()> {
    carry_out(*editor, "Revert")
}

#[command("prefab.apply_chosen", hidden)]
fn apply_chosen(editor: &mut Editor) -> Result<()> {
    carry_out(*editor, "Apply")
}

#[inspector]
fn instance(ui: &mut Ui, prefab: &mut Prefab, root: EntityRef) -> Result<()> {
    ui.default_fields(prefab);
    let editor = ui.editor();
    let instance = editor.state::<Prefabs>()?.instance(editor, root).ok();
    let (is_built, is_whole) = (instance.is_some(), !root.has::<BrokenPrefab>());
    let can_apply = is_whole && !is_of_model(root);
    ui.horizontal(|ui| {
        let buttons = [
            ("Open", "open", is_built),
            ("Revert All", "revert", is_built),
            ("Apply All", "apply", can_apply),
            ("Unpack", "unpack", is_whole),
        ];
        let clicked = buttons
            .map(|(title, command, enabled)| ui.enabled(enabled, |ui| ui.button(title).clicked()).then_some(command));
        clicked.into_iter().flatten().try_for_each(|command| editor.run_later(&format!("prefab.{command}")))
    })?;
    let all = prefab.overrides.iter().flat_map(|(id, changes)| changes.keys().map(move |key| (id, key)));
    // An added component is one line, however many fields it has.
    let is_listed = |(id, key): &(&String, &String)| {
        let added = key.split_once('/').map(|(component, _)| format!("{component}/@added"));
        added.is_none_or(|added| added == **key || !prefab.overrides[*id].contains_key(&added))
    };
    let all: Vec<_> = all.filter(is_listed).collect();
    for (id, key) in all.iter().take(MOST_LISTED) {
        let source: Entity = id.parse().unwrap_or_default();
        let found = instance.as_ref().and_then(|instance| instance.expanded.get(source));
        let name = found.map_or("(not in the prefab)", |part| &part.name);
        let entity = instance.as_ref().map_or(Entity::NONE, |instance| instance.ids.in_instance(source));
        let (text, key) = (format!("{name}: {}", title(key)), current_key(editor, key.trim_end_matches("/@added")));
        ui.scope((id, &key), |ui| {
            ui.horizontal(|ui| {
                ui.align_right(|ui| {
                    for (is_revert, icon, verb) in
                        [(false, icons::ARROW_UPWARD, "Apply"), (true, icons::UNDO, "Revert")]
                    {
                        if ui.enabled(if is_revert { is_built } else { can_apply && found.is_some() }, |ui| {
                            ui.button(Button::icon(icon, &format!("{verb} {text}"))).clicked()
                        }) {
                            choose(ui, is_revert, root, entity, &key)?;
                        }
                    }
                    ui.paint_cell(ui.available(), Text::new(&text).weak());
                    Ok::<_, Error>(())
                })
            })
        })?;
    }
    if all.len() > MOST_LISTED {
        ui.label(Text::new(format!("and {} more", all.len() - MOST_LISTED)).weak());
    }
    Ok(())
}

#[inspector]
fn broken(ui: &mut Ui, broken: &mut BrokenPrefab) {
    ui.label(Text::new(format!("{} {}", icons::WARNING, broken.reason)).color(Role::Warning).wrap());
}

#[inspector]
fn nested(ui: &mut Ui, nested: &mut NestedPrefab) -> Result<()> {
    ui.default_fields(nested);
    if ui.button("Open").clicked() { open_source(ui.editor(), &nested.source) } else { Ok(()) }
}

/// The entity's instance, if that overrides anything at or below a key.
fn overriding(editor: Editor, entity: EntityRef, key: &str) -> Option<EntityRef> {
    let root = instance_of(entity)?;
    let mut prefabs = editor.state::<Prefabs>().ok()?;
    let source = prefabs.instance(editor, root).ok()?.ids.in_prefab(entity.id());
    let changes = prefabs.prefab(root)?.overrides.get(&source.to_string())?;
    changes.keys().any(|found| is_within(&current_key(editor, found), key)).then_some(root)
}

fn items(ui: &mut Ui, root: EntityRef, entity: Entity, key: &str) -> Result<()> {
    for (is_revert, icon, title) in
        [(true, icons::UNDO, "Revert to Prefab"), (false, icons::ARROW_UPWARD, "Apply to Prefab")]
    {
        if (is_revert || !is_of_model(root)) && ui.menu_item(icon, title) {
            choose(ui, is_revert, root, entity, key)?;
        }
    }
    Ok(())
}

#[field_mark]
fn mark(ui: &mut Ui, entity: EntityRef, field: &MarkedField) -> Result<()> {
    let key = format!("{}/{}", field.component, field.field);
    let Some(root) = overriding(ui.editor(), entity, &key) else { return Ok(()) };
    let label =
        ui.interact(&format!("{} is overridden", title_case(&field.field)), "override", field.label, Sense::CLICK);
    let bar = Rect::new(field.label.min + vec2(-4.0, 3.0), vec2(2.5, field.label.height() - 6.0));
    ui.paint_rect(bar, 1.0, Role::Accent, Stroke::NONE);
    let label = label.tooltip("It differs from the prefab. Right-click to revert or apply.");
    label.context_menu(|ui| items(ui, root, entity.id(), &key)).unwrap_or(Ok(()))
}

#[component_menu]
fn menu(ui: &mut Ui, component: String) -> Result<()> {
    let Some(entity) = ui.scene().last_selected() else { return Ok(()) };
    overriding(ui.editor(), entity, &component).map_or(Ok(()), |root| items(ui, root, entity.id(), &component))
}
