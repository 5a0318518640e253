//! What a plugin has registered, and what is wrong with it.

use mortise_sdk::prelude::*;
use mortise_sdk::records::PluginInfo;
use mortise_sdk::title_case;
use std::collections::BTreeMap;

fn by_point(plugin: &PluginInfo) -> BTreeMap<&str, Vec<&str>> {
    let mut points = BTreeMap::<_, Vec<_>>::new();
    for (point, id) in &plugin.registered {
        points.entry(point.as_str()).or_default().push(id.as_str());
    }
    points
}

/// One line, such as `3 commands, 1 panel`.
pub fn summary(plugin: &PluginInfo) -> String {
    let counted = |(point, ids): (&str, Vec<&str>)| {
        let plural = if ids.len() == 1 || point.ends_with('s') { "" } else { "s" };
        format!("{} {}{plural}", ids.len(), point.replace('_', " "))
    };
    by_point(plugin).into_iter().map(counted).collect::<Vec<_>>().join(", ")
}

pub fn draw(ui: &mut Ui, plugin: &PluginInfo) {
    ui.frame(Role::Header.color(), vec2(10.0, 4.0), |ui| {
        ui.allocate("", vec2(ui.available().width(), 0.0), Sense::default());
        if !plugin.problem.is_empty() {
            ui.label(Text::new(&plugin.problem).monospace().color(Role::Error).wrap());
        }
        let points = by_point(plugin).into_iter().map(|(point, ids)| (title_case(point), ids.join(", ")));
        for (title, text) in [("Loaded from".into(), plugin.path.clone())].into_iter().chain(points) {
            ui.property(&title, |ui| ui.label(Text::new(text).weak().wrap()));
        }
    });
}
