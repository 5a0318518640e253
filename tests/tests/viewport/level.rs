//! A Scene panel over a project that has a modular kit.

use crate::bench::{Bench, SPATIAL};
use egui::{Event, PointerButton};
use mortise_tests::{Entity, Setup, Vec3, vec3, write_kit};

const HELPERS: &str = r#"
function put(name, x, y, z)
  local piece = scene.instantiate("assets/" .. name .. ".obj")
  piece.position = vec3(x or 0, y or 0, z or 0)
  return piece
end
-- Each root of this name as `x,y,z` and its turn, in sorted order.
function poses(name)
  local found = {}
  for _, root in ipairs(scene.roots()) do
    local at, turn = root.position, (root.rotation.y + 360.001) // 1 % 360
    if root.name == name then
      found[#found + 1] = ("%g,%g,%g"):format(at.x + 0, at.y + 0, at.z + 0) .. (turn == 0 and "" or ("@%d"):format(turn))
    end
  end
  table.sort(found)
  return table.concat(found, " ")
end
"#;

impl Bench {
    pub fn with_kit(more: &[&str]) -> Self {
        let editor = Setup::only(&[SPATIAL, &["assets", "obj", "prefab", "editing"], more].concat()).headless();
        editor.editor.projects.create(&editor.sandbox.path("p"), false).unwrap();
        write_kit(&editor.sandbox, "p/assets");
        editor.editor.projects.open(&editor.sandbox.path("p"), None).unwrap();
        editor.lua(HELPERS);
        let bench = Self(editor.with_window([900, 760]));
        bench.look(vec3(3.0, 15.0, 9.0), vec3(3.0, 0.0, 2.0));
        bench
    }

    pub fn put(&self, name: &str, at: Vec3) -> Entity {
        self.lua(&format!("put('{name}', {}, {}, {}).id", at.x, at.y, at.z)).parse().unwrap()
    }

    pub fn poses(&self, name: &str) -> String {
        self.lua(&format!("poses '{name}'"))
    }

    pub fn point_at(&self, point: Vec3) {
        self.send([Event::PointerMoved(self.at(point))]);
    }

    /// Drags between two points of the world, and presses keys before it lets go.
    pub fn drag_and_press(&self, from: egui::Pos2, to: Vec3, keys: &str) {
        let end = self.at(to);
        self.hold(from, end, PointerButton::Primary);
        self.press(keys);
        self.release(end, PointerButton::Primary);
    }
}
