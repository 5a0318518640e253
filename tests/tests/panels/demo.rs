//! The demo's game, played by scripted input.

use mortise_tests::*;

/// `play(seconds)` chases the nearest coin. `trace()` is every entity's name, pose and text.
const PLAYER: &str = "
    function text(name) return scene.find(name):get('Text').text end
    function play(seconds)
      for _ = 1, seconds * 20 do
        local ball, way = scene.find('Ball'):world_position(), vec3(99, 0, 0)
        for _, coin in ipairs(scene.with('motion.Bob')) do
          local to = coin:world_position() - ball
          if coin.name:find('Coin') and to:length() < way:length() then way = to end
        end
        local keys = { D = way.x > 0.2, A = way.x < -0.2, S = way.z > 0.2, W = way.z < -0.2, Space = time.frame % 30 == 0 }
        for key, down in pairs(keys) do (down and input.press or input.release)(key) end
        editor.step(0.05)
      end
    end
    function trace()
      local lines = { text('Score') }
      for _, entity in ipairs(scene.with('Transform')) do
        local pose = entity:get('Transform')
        lines[#lines + 1] = entity.name .. tostring(pose.position) .. tostring(pose.rotation)
      end
      return table.concat(lines, '\\n')
    end
    editor.play()";

fn playing(editor: TestEditor) -> TestEditor {
    editor.open_demo();
    editor.lua(PLAYER);
    editor
}

#[test]
fn a_round_is_played_won_and_begun_again() {
    let editor = playing(Setup::default().headless());
    assert_eq!(editor.lua("text('Score'), text('Clock'), scene.find('Director') ~= nil"), "Score 0\t60\ttrue");
    editor.lua("for _ = 1, 100 do editor.step(0.05) end; assert(not scene.find('Director') and scene.find('Warning'))");
    editor.lua("for _ = 1, 6 do editor.step(0.05) end; assert(scene.find('Director'), 'the crate shakes the view')");
    assert!(editor.field::<Vec3>(editor.entity("Ring"), "Transform", "rotation").y > 300.0);
    (0..55).for_each(|_| drop(editor.lua("play(1)")));
    let score: u32 = editor.lua("text('Score'):match('%d+')").parse().unwrap();
    assert!(score > 20, "{score}");
    assert_eq!(editor.lua("text('Message')"), format!("A new best: {score}\nPress Enter to play again"));
    assert_eq!(
        editor.lua("input.press('Enter'); editor.step(0.05) return text('Score'), text('Clock')"),
        "Score 0\t60"
    );
    editor.lua("editor.stop()");
    assert_eq!(editor.text(), editor.sandbox.read("demo/scenes/main.scene.ron"));
    assert_eq!(editor.problems(), [""; 0]);
}

#[test]
fn the_same_steps_and_input_give_the_same_game_with_or_without_a_window() {
    let [headless, windowed] =
        [Setup::default().headless(), Setup::default().headless().with_window([640, 400])].map(playing);
    for _ in 0..3 {
        assert_eq!(headless.lua("play(2) return trace()"), windowed.lua("play(2) return trace()"));
        windowed.settle();
    }
    assert_ne!(headless.lua("text('Score')"), "Score 0");
}
