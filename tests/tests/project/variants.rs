//! Prefab variants, unpacking one level, a prefab's own origin, and commands on many instances.

use crate::studio::*;
use mortise_tests::Setup;

fn edit_prefab(studio: &Studio, file: &str, code: &str) {
    studio.save();
    studio.reopen(file);
    studio.lua(code);
    studio.save();
    studio.reopen(SCENE);
}

#[test]
fn a_variant_follows_its_base_and_adds_its_own_changes() {
    let studio = Studio::new();
    let path = studio.lua("lamp():destroy() return editor.run('prefab.create_variant', 'assets/lamp.prefab.ron')");
    assert_eq!(path, "assets/lamp Variant.prefab.ron");
    edit_prefab(&studio, &path, "f 'Bulb':set('Light', { intensity = 5 }) scene.spawn('Shade', f 'Bulb')");
    studio.lua(&format!("scene.instantiate({path:?}).name = 'Bright'"));
    edit_prefab(
        &studio,
        "assets/lamp.prefab.ron",
        "f 'Bulb':set('Light', { intensity = 2, range = 3 }) scene.spawn('Foot', f 'Lamp')",
    );
    assert_eq!(studio.outline(), "Bright(Pole(Bulb(Shade)) Foot)");
    assert_eq!(studio.lua("glow 'Bulb', f 'Bulb':get('Light').range"), "5.0\t3.0");

    let base = studio.file("assets/lamp.prefab.ron");
    studio.lua("f 'Bulb':set('Light', { intensity = 6 }) f 'Bright':set('Light', { intensity = 8 }) editor.run('prefab.apply', f 'Bright')");
    studio.lua(&format!("f 'Bright':destroy() scene.instantiate({path:?}).name = 'Again'"));
    assert_eq!(
        (studio.lua("glow 'Bulb', glow 'Again'").as_str(), studio.file("assets/lamp.prefab.ron")),
        ("6.0\t8.0", base)
    );
    studio.save();
    assert_eq!((studio.check().as_str(), studio.problems()), ("", vec![]));
}

#[test]
fn unpacking_one_level_keeps_nested_instances_with_their_ids_and_overrides() {
    let studio = Studio::new();
    studio.lua(
        "local street = scene.spawn('Street') lamp():set_parent(street) f 'Pole'.position = vec3(1, 0, 0)
        editor.create_prefab(street, 'assets/street.prefab.ron') street:destroy()
        street = scene.instantiate('assets/street.prefab.ron')
        f 'Bulb':set('Light', { intensity = 4 }) scene.spawn('Moth', f 'Bulb') f 'Lamp':set('Light', { intensity = 3 })",
    );
    let facts = "f 'Bulb'.id, glow 'Bulb', glow 'Lamp', f 'Pole'.position, f 'Moth'.parent.name";
    let (before, text) = (studio.lua(facts), studio.text());
    studio.lua("editor.run('prefab.unpack_one_level', f 'Street')");
    let links = "f 'Street':has('Prefab'), f 'Lamp':has('Prefab')";
    assert_eq!((studio.lua(facts), studio.lua(links).as_str()), (before.clone(), "false\ttrue"));
    studio.undo();
    assert_eq!((studio.lua(facts), studio.text()), (before.clone(), text));
    studio.redo();
    edit_prefab(&studio, "assets/lamp.prefab.ron", "scene.spawn('Foot', f 'Lamp')");
    assert_eq!((studio.lua(facts), studio.outline().as_str()), (before, "Street(Lamp(Pole(Bulb(Moth)) Foot))"));
    assert_eq!(studio.problems(), [""; 0]);
}

#[test]
fn unpacking_one_level_of_a_variant_leaves_an_instance_of_its_base() {
    let studio = Studio::new();
    studio.lua("local root = lamp() f 'Bulb':set('Light', { intensity = 4 }) editor.create_prefab(root, 'assets/bright.prefab.ron')");
    let (bulb, text) = (studio.lua("f 'Bulb'.id, glow 'Bulb'"), studio.text());
    studio.lua("editor.run('prefab.unpack_one_level', f 'Lamp')");
    assert_eq!(studio.lua("f 'Lamp':get('Prefab').source"), "assets/lamp.prefab.ron");
    assert_eq!(studio.lua("f 'Bulb'.id, glow 'Bulb'"), bulb);
    studio.undo();
    assert_eq!((studio.lua("f 'Bulb'.id, glow 'Bulb'"), studio.text(), studio.problems()), (bulb, text, vec![]));
}

#[test]
fn a_prefabs_root_is_at_its_own_origin() {
    let studio = Studio::with(Setup::default().without(&["viewport"])).windowed();
    studio.lua(
        "local torch = scene.spawn('Torch') torch.position = vec3(-9, 2, -6) editor.create_prefab(torch, 'assets/torch.prefab.ron')
        scene.spawn('Pillar').position = vec3(1, 0, 1)",
    );
    studio.settle();
    studio.drag(studio.rect("torch.prefab.ron").center(), studio.rect("Pillar").center());
    assert_eq!(
        studio.lua("f 'Torch'.position, f 'Pillar'.children[1]:world_position()"),
        "vec3(-9, 2, -6)\tvec3(1, 0, 1)"
    );
    assert!(!studio.file("assets/torch.prefab.ron").contains("-9.0"));
}

#[test]
fn revert_and_apply_take_all_selected_instances_in_one_step() {
    let studio = Studio::with(Setup::default().without(&["viewport"])).windowed();
    studio.lua(
        "all = { lamp(), scene.instantiate('assets/lamp.prefab.ron'), scene.instantiate('assets/lamp.prefab.ron') }
        function glows() local seen = '' for _, one in ipairs(all) do seen = seen .. one:get('Light').intensity // 1 .. ' ' end return seen end
        all[1]:set('Light', { intensity = 5 }) all[2]:set('Light', { intensity = 6 }) editor.select({ all[1], all[2] })",
    );
    let steps = studio.steps().len();
    studio.click("Revert All");
    assert_eq!((studio.lua("glows()").as_str(), studio.steps().len()), ("1.0 1.0 1.0 ", steps + 1));
    studio.undo();
    studio.click("Apply All");
    assert_eq!((studio.lua("glows()").as_str(), studio.steps().len()), ("6.0 6.0 6.0 ", steps + 1));
}

#[test]
fn replacing_an_instance_keeps_its_overrides() {
    let studio = Studio::with(mortise_tests::Setup::default());
    studio.lua(
        "local torch = scene.spawn('Torch'):add('Light') scene.spawn('Pole', torch):add('Light')
        editor.create_prefab(torch, 'assets/torch.prefab.ron') torch:destroy()
        local root = lamp() root:set('Light', { intensity = 2 }) f('Pole'):add('Spin'):add('MeshRenderer') editor.run('prefab.apply', f('Pole'), 'MeshRenderer')
        f('Pole'):set('MeshRenderer', { mesh = 'builtin:cone' }) f('Bulb'):set('Light', { intensity = 7 })
        editor.select(root) editor.run('paint.replace_selection', 'assets/torch.prefab.ron')",
    );
    assert_eq!(studio.lua("glow('Lamp'), f('Pole'):has('Spin'), scene.find('Bulb')"), "2.0\ttrue\tnil");
    studio.save();
    assert_eq!(studio.check(), "");
    studio.lua("editor.run('paint.replace_selection', 'assets/lamp.prefab.ron')");
    assert_eq!(studio.lua("glow('Lamp'), f('Pole'):has('Spin'), glow('Bulb')"), "2.0\ttrue\t7.0");
    assert_eq!(studio.lua("f('Pole'):get('MeshRenderer').mesh"), "builtin:cone");
}
