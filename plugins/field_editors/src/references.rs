//! The editors of references to entities and assets. Each opens a popup with a search field.

use crate::form::{DASH, Form, Slot, before_button};
use mortise_sdk::Type;
use mortise_sdk::assets::DRAG;
use mortise_sdk::prelude::*;
use mortise_sdk::ui::{Choice, Chooser, Flow, ROW_HEIGHT};

/// The picker that is open; there is never more than one.
#[derive(State, Default)]
struct Picker {
    #[field(skip)]
    chooser: Chooser<Value>,
}

/// A popup under `button` that lists what `find` gives for the lower-case search text.
fn pick<I>(ui: &Ui, button: &Response, label: &str, find: impl FnOnce(&str) -> I) -> Option<Value>
where
    I: IntoIterator<Item = Choice<Value>>,
{
    let mut picker = ui.editor().state::<Picker>().ok()?;
    if button.clicked() {
        picker.chooser = Chooser::default();
    }
    button.popup(|ui| {
        let width = button.rect().width().max(240.0);
        let chosen =
            ui.group(Flow::DOWN, width, |ui| picker.chooser.show(ui, label, |text| find(&text.to_lowercase())));
        chosen.inspect(|_| ui.close())
    })?
}

/// What looks like a field and opens a picker.
fn reference(ui: &mut Ui, label: &str, icon: &str, text: &str, color: Role) -> Response {
    let field = ui.allocate(label, vec2(ui.available().width(), ROW_HEIGHT), Sense::CLICK);
    let mut cells = field.rect();
    ui.paint_rect(
        cells,
        3.0,
        Role::Field,
        Stroke::new(1.0, if field.hovered() { Role::WeakText } else { Role::Border }),
    );
    ui.paint_icon(cells.take_left(24.0), icon, Role::WeakText);
    ui.paint_icon(cells.take_right(20.0), icons::EXPAND_MORE, Role::WeakText);
    ui.paint_cell(cells, Text::new(text).color(color));
    field
}

impl Form<'_> {
    /// An entity or an optional one, set by a drop from the Hierarchy or by a picker.
    pub fn entity(&mut self, ui: &mut Ui, slot: Slot<'_>) {
        let (scene, mixed) = (ui.scene(), self.mixed.within(&self.path));
        let id = Option::<Entity>::from_value(slot.value.clone()).ok().flatten().and_then(Entity::some);
        let target = id.map(|id| scene.entity(id)).filter(|target| target.exists() && !mixed);
        let (text, color) = match target {
            Some(target) => (target.name(), Role::Text),
            None if mixed => (DASH.into(), Role::Text),
            None if id.is_some() => ("Missing entity".into(), Role::Error),
            None => ("None".into(), Role::WeakText),
        };
        let field = before_button(ui, |ui| reference(ui, slot.name, icons::LINK, &text, color));
        let select = Button::icon(icons::MY_LOCATION, &format!("Select {}", slot.name));
        if let (true, Some(target)) = (ui.enabled(target.is_some(), |ui| ui.button(select)).clicked(), target) {
            scene.select(&[target.id()]).unwrap_or_else(|error| log::error!("{error}"));
        }
        if field.contains_pointer() && ui.dragged::<Vec<Entity>>("entities").is_some() {
            ui.paint_rect(field.rect(), 3.0, Color::TRANSPARENT, Stroke::new(2.0, Role::Accent));
        }
        let stored = |id: Entity| if *slot.ty == Type::Entity { id.to_value() } else { id.some().to_value() };
        let dropped = ui.dropped::<Vec<Entity>>("entities", &field).and_then(|mut entities| entities.pop());
        let picked = pick(ui, &field, "Find entity", |query| {
            let none = query.is_empty().then(|| Choice::new(icons::LINK_OFF, "None", stored(Entity::NONE)));
            let query = query.to_owned();
            let found = scene.all().into_iter().filter(move |entity| entity.name().to_lowercase().contains(&query));
            none.into_iter().chain(found.map(|entity| {
                let parent = entity.parent().map(EntityRef::name).unwrap_or_default();
                Choice::new(icons::LINK, entity.name(), stored(entity.id())).hint(parent)
            }))
        });
        picked.or(dropped.map(stored)).into_iter().for_each(|value| self.set(value));
    }

    /// An asset of the kind that the field accepts, picked from a list or dropped on it.
    pub fn asset(&mut self, ui: &mut Ui, slot: Slot<'_>) {
        let (assets, asset) = (ui.editor().assets(), AssetRef::from_value(slot.value.clone()).unwrap_or_default());
        let asset = assets.current(&asset);
        let (text, color) = match asset.path.as_str() {
            _ if self.is_mixed() => (DASH, Role::Text),
            _ if asset.is_empty() => ("None", Role::WeakText),
            path if assets.is_missing(&asset) => (path, Role::Warning),
            path => (path, Role::Text),
        };
        let field = reference(ui, slot.name, icons::DESCRIPTION, text.rsplit('/').next().unwrap_or(text), color);
        field.tooltip(if color == Role::Warning { "This asset is missing." } else { &asset.path });
        if let Some(dragged) = field.contains_pointer().then(|| ui.dragged::<AssetRef>(DRAG)).flatten() {
            let fits = assets.list(&slot.hints.asset).contains(&dragged);
            ui.paint_rect(
                field.rect(),
                3.0,
                Color::TRANSPARENT,
                Stroke::new(2.0, if fits { Role::Accent } else { Role::Error }),
            );
            ui.dropped::<Value>(DRAG, &field).into_iter().filter(|_| fits).for_each(|value| self.set(value));
        }
        let picked = pick(ui, &field, "Find asset", |query| {
            let mut found = assets.list(&slot.hints.asset);
            found.retain(|asset| asset.path.to_lowercase().contains(query));
            let none = query.is_empty().then(|| Choice::new(icons::LINK_OFF, "None", AssetRef::default().to_value()));
            let choice = |asset: AssetRef| Choice::new(icons::DESCRIPTION, &asset.path, asset.to_value());
            none.into_iter().chain(found.into_iter().map(choice))
        });
        picked.into_iter().for_each(|value| self.set(value));
    }
}
