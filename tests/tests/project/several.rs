//! Several components of one type on an entity, with undo, prefabs, merging, Play, reloads and a missing plugin.

use crate::studio::*;
use mortise_tests::*;

const TAGS: &str = "plugin.component('Tag', { word = '' }, { multiple = true })";
const WORDS: &str = "function words(name)
    local all = {} for index, tag in ipairs(f(name):all('Tag')) do all[index] = tag.word end return table.concat(all, ' ') end
    function tag(entity, ...) for _, word in ipairs({ ... }) do entity:add('Tag', { word = word }) end return entity end";

fn tagging(setup: Setup) -> Studio {
    let studio = Studio::with(setup);
    studio.lua_plugin("tags", TAGS).unwrap();
    studio.lua(WORDS);
    studio
}

#[test]
fn each_keeps_its_place_through_undo_saving_and_a_missing_plugin() {
    let studio = tagging(headless());
    studio.lua("box = tag(scene.spawn('Box'), 'a', 'b', 'c') box:remove('Tag') box:set('Tag', { word = 'C' }, 2) tag(box, 'd')");
    assert_eq!(
        studio.lua("words 'Box', box:get('Tag').word, box:get('Tag', 9), #scene.with('Tag')"),
        "b C d\tb\tnil\t1"
    );
    assert!(studio.lua("failure(box.remove, box, 'Tag', 4)").contains("has 3 of Tag"));
    assert_eq!(studio.lua("editor.undo() editor.undo() editor.undo() return words 'Box'"), "a b c");
    assert_eq!(studio.lua("editor.redo() box:duplicate().name = 'Copy' editor.save() return words 'Copy'"), "b c");

    let text = studio.text();
    let studio = studio.restart(|_| {});
    studio.reopen(SCENE);
    assert_eq!(studio.text(), text);
    // A type that allows only one any more leaves the others unclaimed.
    studio.lua_plugin("tags", &TAGS.replace("true", "false")).unwrap();
    studio.lua_plugin("tags", &TAGS.replace("word = ''", "word = '', size = 1")).unwrap();
    studio.lua(WORDS);
    assert_eq!(studio.lua("words 'Box'"), "b c");
}

#[test]
fn an_instance_keeps_its_overrides_when_its_prefab_gains_and_loses_some() {
    let studio = tagging(headless());
    studio.lua(
        "editor.create_prefab(tag(scene.spawn('Box'), 'a', 'b'), 'assets/box.prefab.ron')
        other = scene.instantiate('assets/box.prefab.ron') other.name = 'Other'
        other:set('Tag', { word = 'B' }, 2) tag(other, 'mine')
        f 'Box':remove('Tag', 1) tag(f 'Box', 'new') editor.run('prefab.apply', f 'Box') editor.save()",
    );
    studio.reopen(SCENE);
    let mut other = Vec::from_iter(studio.lua("words 'Other'").split(' ').map(String::from));
    other.sort();
    assert_eq!((studio.lua("words 'Box'").as_str(), other.join(" ").as_str()), ("b new", "B mine new"));
    assert!(studio.lua("editor.run('prefab.revert', f 'Other') return words 'Other'").starts_with("b "));
    assert_eq!(studio.problems(), [""; 0]);
}

#[test]
fn both_sides_of_a_merge_keep_what_they_added_and_edited() {
    let studio = tagging(headless());
    studio.lua("tag(scene.spawn('Box'), 'a', 'b')");
    studio.commit();
    studio.checkout("-b theirs");
    studio.lua("f 'Box':set('Tag', { word = 'B' }, 2) tag(f 'Box', 'theirs')");
    studio.commit();
    studio.checkout("main");
    studio.lua("f 'Box':remove('Tag', 1) tag(f 'Box', 'ours')");
    studio.commit();
    studio.git("merge theirs").ok();
    studio.reopen(SCENE);
    assert_eq!(studio.lua("words 'Box'"), "B ours theirs");
}

#[test]
fn the_inspector_has_a_section_for_each() {
    let studio = tagging(Setup::default()).windowed();
    studio.lua("editor.select(tag(scene.spawn('Box'), 'a'))");
    studio.click("Add Component");
    studio.type_text("Tag");
    studio.press("Enter");
    studio.type_into("Word", "b");
    assert_eq!(studio.lua("words 'Box'"), "a b");
}

#[test]
fn several_scripts_each_have_their_own_self() {
    let studio = Studio::new();
    let script = "return { properties = { word = '' },
        update = function(self) self.entity.name = self.entity.name .. self.word .. #self.entity.scripts end,
        destroy = function(self) self.entity.name = self.entity.name .. '-' .. self.word end }";
    studio.write("scripts/say.lua", script);
    studio.lua(
        "box = scene.spawn('') for _, word in ipairs { 'a', 'b' } do box:add('Script', { script = 'scripts/say.lua', word = word }) end
        editor.play() editor.step(1) box:set('Script', { word = 'B' }, 2) box:remove('Script', 1) editor.step(1)",
    );
    studio.editor.editor.plugins.reload("lua").unwrap();
    assert_eq!(studio.lua("editor.step(1) return scene.roots()[1].name"), "a2b2-aB1B1");
    assert_eq!(studio.problems(), [""; 0]);
}
