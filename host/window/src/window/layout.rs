//! Which panel is docked where, and which have windows of their own. It is kept for each project, outside the project.

use super::detached::Detached;
use egui_dock::{DockState, Node, NodeIndex, Split, Tree};
use mortise_core::Editor;
use mortise_core::log::WARNING;
use mortise_files::{disk, format};
use mortise_value::Result;
use mortise_value::records::{PanelInfo, point};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct Tab {
    pub panel: String,
    pub instance: u32,
    /// Says whose it is while that plugin is missing.
    pub plugin: String,
}

#[derive(Serialize, Deserialize)]
struct LayoutFile {
    format: u32,
    /// Every panel that has been offered, so that one which the user closed stays closed.
    seen: BTreeSet<String>,
    dock: DockState<Tab>,
    #[serde(default)]
    detached: Vec<Detached>,
}

pub struct Layout {
    pub dock: DockState<Tab>,
    pub detached: Vec<Detached>,
    seen: BTreeSet<String>,
    /// The registered panels by id, each with its plugin.
    pub panels: BTreeMap<String, (String, PanelInfo)>,
    generation: u64,
    /// Only a window keeps its layout.
    path: Option<PathBuf>,
}

impl Layout {
    pub fn open(editor: &Editor) -> Self {
        let path = editor.has_window().then(|| editor.project.view_state_folder().join("layout.ron"));
        let saved = path.as_ref().filter(|path| path.exists()).and_then(|path| {
            let warn = |error: &mortise_value::Error| {
                editor.log.write(WARNING, "settings", format_args!("{error}; the default layout is used"))
            };
            format::read_ron::<LayoutFile>(path).inspect_err(warn).ok()
        });
        let (dock, seen, detached) = saved.map_or_else(
            || (DockState::new(Vec::new()), BTreeSet::new(), Vec::new()),
            |saved| (saved.dock, saved.seen, saved.detached),
        );
        Self { dock, detached, seen, panels: BTreeMap::new(), generation: 0, path }
    }

    pub fn text(&self) -> Result<String> {
        Ok(ron::to_string(&LayoutFile {
            format: format::FORMAT as u32,
            seen: self.seen.clone(),
            dock: self.dock.clone(),
            detached: self.detached.clone(),
        })?)
    }

    /// Takes the layout that [`Layout::text`] gave in an earlier editor.
    pub fn restore(&mut self, text: &str) -> Result<()> {
        let LayoutFile { seen, dock, detached, .. } = ron::from_str(text)?;
        (self.seen, self.dock, self.detached, self.generation) = (seen, dock, detached, 0);
        Ok(())
    }

    pub fn save(&self) -> Result<()> {
        self.path.as_ref().map_or(Ok(()), |path| disk::write(path, self.text()?))
    }

    pub fn reset(&mut self) {
        (self.dock, self.seen, self.generation) = (DockState::new(Vec::new()), BTreeSet::new(), 0);
        self.detached.clear();
    }

    /// Docks the panels that are new, and drops those that their plugin no longer has. The panel of
    /// a plugin that is missing keeps its place.
    pub fn follow_registry(&mut self, editor: &Editor) {
        let registry = &editor.registry;
        if std::mem::replace(&mut self.generation, registry.generation()) == registry.generation() {
            return;
        }
        let registered = registry.all_at(point::PANEL);
        self.panels =
            registered.iter().map(|panel| (panel.id.clone(), (panel.plugin().into(), panel.info()))).collect();
        let gone = |tab: &Tab| !self.panels.contains_key(&tab.panel) && editor.plugins.is_loaded(&tab.plugin);
        while let Some(tab) = self.dock.find_tab_from(gone).and_then(|path| self.dock.remove_tab(path)) {
            self.seen.remove(&tab.panel);
        }
        for window in self.detached.extract_if(.., |window| gone(&window.tab)) {
            self.seen.remove(&window.tab.panel);
        }
        let mut new: Vec<&String> =
            registered.iter().map(|panel| &panel.id).filter(|id| self.seen.insert(id.to_string())).collect();
        new.retain(|id| !self.panels[*id].1.closed);
        // Each side wraps what is there before it, so the bottom row spans the window.
        new.sort_by_key(|id| {
            ["center", "left", "right", "bottom", "bottomleft"].iter().position(|side| *side == self.panels[*id].1.dock)
        });
        new.into_iter().for_each(|id| self.add(id, 0));
    }

    /// Opens a panel or brings it to the front. With `another`, opens one more of it.
    pub fn show(&mut self, id: &str, another: bool) -> Option<(Tab, String)> {
        let open = Vec::from_iter(self.tabs().filter(|tab| tab.panel == id).map(|tab| tab.instance));
        let free = (0..).find(|instance| !open.contains(instance)).unwrap_or(0);
        let instance = open.first().copied().filter(|_| !another).unwrap_or(free);
        if instance == free {
            self.add(id, instance);
        }
        let (plugin, info) = self.panels.get(id)?;
        let shown = (Tab { panel: id.into(), instance, plugin: plugin.clone() }, info.title.clone());
        self.activate(&shown.0);
        Some(shown)
    }

    /// Brings an open tab to the front.
    pub fn activate(&mut self, tab: &Tab) {
        if let Some(path) = self.dock.find_tab(tab) {
            let _ = self.dock.set_active_tab(path);
        }
        self.detached.iter_mut().filter(|window| window.tab == *tab).for_each(|window| window.wants_focus = true);
    }

    fn tabs(&self) -> impl Iterator<Item = &Tab> {
        self.dock.iter_all_tabs().map(|(_, tab)| tab).chain(self.detached.iter().map(|window| &window.tab))
    }

    /// What a tab is called, such as `Scene 2`.
    pub fn title(&self, tab: &Tab) -> String {
        let title = self.panels.get(&tab.panel).map_or(&tab.plugin, |(_, info)| &info.title);
        if tab.instance == 0 { title.clone() } else { format!("{title} {}", tab.instance + 1) }
    }

    /// The open tab with this title, or else the first of the panel that has it.
    pub fn titled(&self, title: &str) -> Option<Tab> {
        self.tabs().find(|tab| self.title(tab) == title).cloned().or_else(|| {
            let (id, (plugin, _)) = self.panels.iter().find(|(_, (_, info))| info.title == title)?;
            Some(Tab { panel: id.clone(), instance: 0, plugin: plugin.clone() })
        })
    }

    /// Gives a tab a window of its own.
    pub fn detach(&mut self, tab: Tab) {
        self.dock.find_tab(&tab).into_iter().for_each(|path| drop(self.dock.remove_tab(path)));
        if self.detached.iter().all(|window| window.tab != tab) {
            self.detached.push(Detached::new(tab));
        }
    }

    /// Docks the tab with this title again, or with none every tab that has a window of its own.
    pub fn attach(&mut self, title: Option<&str>) {
        let tabs = Vec::from_iter(self.detached.iter().map(|window| window.tab.clone()));
        for tab in tabs {
            if title.is_none_or(|title| self.title(&tab) == title) {
                self.detached.retain(|window| window.tab != tab);
                self.add(&tab.panel, tab.instance);
                self.activate(&tab);
            }
        }
    }

    pub fn add(&mut self, id: &str, instance: u32) {
        let Some((plugin, PanelInfo { dock: side, min_width, .. })) = self.panels.get(id) else { return };
        let tab = Tab { panel: id.into(), instance, plugin: plugin.clone() };
        if side == "floating" {
            let window = self.dock.add_window(vec![tab]);
            if let Some(state) = self.dock.get_window_state_mut(window) {
                state.set_position(egui::pos2(300.0, 90.0)).set_size(egui::vec2(min_width.max(620.0), 460.0));
            }
            return;
        }
        let tree = self.dock.main_surface_mut();
        let docked = |wanted: &str| {
            let is_there = |other: &Tab| self.panels.get(&other.panel).is_some_and(|(_, info)| info.dock == wanted);
            tree.find_tab_from(is_there).map(|(node, _)| node)
        };
        let (neighbour, toward, share) = match side.as_str() {
            "bottom" => (docked("bottomleft"), Split::Right, 0.44),
            "bottomleft" => (docked("bottom"), Split::Left, 0.44),
            "center" => (docked("left"), Split::Right, 0.24),
            _ => (None, Split::Right, 0.5),
        };
        match docked(side) {
            Some(node) if instance > 0 => drop(tree.split_right(node, 0.5, vec![tab])),
            Some(node) => tree.leaf_mut(node).into_iter().for_each(|leaf| leaf.tabs.push(tab.clone())),
            None if let Some(node) = neighbour => drop(tree.split_tabs(node, toward, share, vec![tab])),
            None if tree.num_tabs() == 0 => *tree = Tree::new(vec![tab]),
            None => {
                let (split, fraction) = match side.as_str() {
                    "left" => (Split::Left, 0.24),
                    "right" => (Split::Right, 0.76),
                    "bottom" | "bottomleft" => (Split::Below, 0.73),
                    _ => (Split::Above, 0.6),
                };
                tree.split_tabs(NodeIndex::root(), split, fraction, vec![tab]);
            }
        }
    }

    /// Moves dividers until each panel has its least width, as far as the window allows.
    pub fn keep_least_widths(&mut self) {
        fn least(tree: &mut Tree<Tab>, node: NodeIndex, width_of: &impl Fn(&Tab) -> f32) -> f32 {
            match tree.iter().nth(node.0) {
                Some(Node::Leaf(leaf)) => return leaf.tabs.iter().map(width_of).fold(0.0, f32::max),
                Some(Node::Empty) | None => return 0.0,
                Some(_) => {}
            }
            let [left, right] = [node.left(), node.right()].map(|child| least(tree, child, width_of));
            let Node::Horizontal(split) = &mut tree[node] else { return left.max(right) };
            let width = split.rect.width();
            if width.is_finite() && width > 0.0 {
                let fair = left / (left + right).max(1.0);
                split.fraction =
                    if left + right > width { fair } else { split.fraction.max(left / width).min(1.0 - right / width) };
            }
            left + right
        }
        let width_of = |tab: &Tab| self.panels.get(&tab.panel).map_or(0.0, |(_, info)| info.min_width).max(60.0);
        least(self.dock.main_surface_mut(), NodeIndex::root(), &width_of);
    }
}
