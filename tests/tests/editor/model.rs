//! Edits, undo, redo, schema changes, and saving and opening, in any order, against a simple model
//! that knows nothing of schemas.

use mortise_tests::*;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

/// Each version's source, and what it calls the three values of the model, if it has them.
const VERSIONS: [(&str, [Option<&str>; 3]); 4] = [
    (r#"struct C { #[field(was = "pace")] speed: f32, count: u32 }"#, [Some("speed"), Some("count"), None]),
    (r#"struct C { size: i16, #[field(was = "speed")] pace: f64 }"#, [Some("pace"), None, Some("size")]),
    (r#"struct C { count: String, size: Vec3, #[field(was = "pace")] speed: u8 }"#, [Some("speed"), None, None]),
    (r#"struct Unrelated {}"#, [None, None, None]),
];

#[derive(Clone, Debug)]
struct Node {
    id: Entity,
    parent: Option<Entity>,
    name: String,
    values: Option<[u8; 3]>,
}

/// Siblings are in the order of this list.
type Scene = Vec<Node>;

fn subtree(scene: &Scene, top: Entity) -> Vec<Entity> {
    let children = scene.iter().filter(|node| node.parent == Some(top));
    std::iter::once(top).chain(children.flat_map(|child| subtree(scene, child.id))).collect()
}

struct Run {
    editor: TestEditor,
    version: usize,
    /// Every state that undo and redo can reach, and the present one.
    states: Vec<Scene>,
    present: usize,
}

impl Run {
    fn step(&mut self, libraries: &[Fixture], (action, first, second, number): (u8, usize, usize, u8)) {
        let (editor, mut scene, names) = (&self.editor, self.states[self.present].clone(), VERSIONS[self.version].1);
        let (steps, index) = (editor.steps().len(), first % scene.len().max(1));
        let [one, other] = [first, second].map(|pick| scene.get(pick % scene.len().max(1)).cloned());
        match (action, one) {
            (0 | 1, _) => {
                let (name, parent) = (format!("E{number}"), other.map(|other| other.id).filter(|_| action == 1));
                scene.push(Node { id: editor.spawn(&name, parent), parent, name, values: None });
            }
            (2, Some(node)) => {
                editor.edit(|document| document.destroy(node.id));
                let gone = subtree(&scene, node.id);
                scene.retain(|node| !gone.contains(&node.id));
            }
            (3, Some(node)) => {
                let parent = other.map(|other| other.id).filter(|_| number % 4 > 0);
                let cycle = parent.is_some_and(|parent| subtree(&scene, node.id).contains(&parent));
                assert_eq!(editor.set_parent(node.id, parent).is_err(), cycle);
                scene.remove(index);
                scene.push(Node { parent, ..node });
            }
            (4..=7, Some(Node { id, values: None, .. })) if names[0].is_some() => {
                editor.add(id, "f.C", fields!());
                scene[index].values = Some([0; 3]);
            }
            (4..=7, Some(Node { id, values: Some(mut values), .. })) if names[second % 3].is_some() => {
                editor.set(id, "f.C", Value::fields([(names[second % 3].unwrap(), number.to_value())]));
                values[second % 3] = number;
                scene[index].values = Some(values);
            }
            (8, Some(Node { id, values: Some(_), .. })) => {
                editor.edit(|document| document.remove(id, "f.C"));
                scene[index].values = None;
            }
            (9 | 10, _) => {
                assert_eq!(editor.undo(), self.present > 0);
                return self.present = self.present.saturating_sub(1);
            }
            (11, _) => {
                assert_eq!(editor.redo(), self.present + 1 < self.states.len());
                return self.present = (self.present + 1).min(self.states.len() - 1);
            }
            (12 | 13, _) => {
                self.version = first % VERSIONS.len();
                return crate::load(editor, &libraries[self.version]);
            }
            (14, _) => {
                let (path, text) = (editor.sandbox.path("saved.scene.ron"), editor.text());
                editor.editor.saver.save(editor.editor.scenes.active(), Some(&path)).unwrap();
                editor.editor.tabs.open_instead(&path).unwrap();
                assert_eq!(editor.text(), text);
                return (self.states, self.present) = (vec![scene], 0);
            }
            _ => {}
        }
        // A refused edit, or one that changes nothing, is no step.
        if editor.steps().len() > steps {
            self.states.truncate(self.present + 1);
            self.states.push(scene);
            self.present += 1;
        }
    }

    fn check(&self) {
        let (editor, scene) = (&self.editor, &self.states[self.present]);
        let order: Vec<Entity> =
            scene.iter().filter(|node| node.parent.is_none()).flat_map(|root| subtree(scene, root.id)).collect();
        assert_eq!(editor.read(|document| Vec::from_iter(document.descendants(Entity::NONE))), order);
        assert_eq!(editor.steps().len(), self.present);
        for node in scene {
            assert_eq!(editor.read(|document| document.node(node.id).parent.some()), node.parent);
            assert_eq!(
                (editor.name(node.id), editor.get(node.id, "f.C").is_some()),
                (node.name.clone(), node.values.is_some())
            );
            for (name, value) in VERSIONS[self.version].1.iter().zip(node.values.into_iter().flatten()) {
                assert_eq!(
                    name.map(|name| editor.field::<u8>(node.id, "f.C", name)),
                    name.map(|_| value),
                    "{name:?} in {}",
                    editor.text()
                );
            }
        }
    }
}

#[test]
fn any_interleaving_matches_the_model() {
    let libraries = VERSIONS.map(|(source, _)| Fixture::new("f", &format!("#[derive(Component, Default)] {source}")));
    let config = Config { cases: 24, max_shrink_iters: 100, failure_persistence: None, ..Config::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let outcome =
        runner.run(&prop::collection::vec((0..15u8, 0..12usize, 0..12usize, any::<u8>()), 40..120), |actions| {
            let mut run = Run {
                editor: Setup::only(&[]).plugin(libraries[0].path()).headless(),
                version: 0,
                states: vec![vec![]],
                present: 0,
            };
            for action in actions {
                run.step(&libraries, action);
                run.check();
            }
            Ok(())
        });
    outcome.unwrap();
}
