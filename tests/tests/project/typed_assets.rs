//! Materials and other typed assets are data like components.

use crate::studio::*;
use mortise_tests::*;

const LOOT: &str = "assets/a.loot.ron";

fn loot(item: &str, fields: &str) -> String {
    format!(
        r#"#[derive(Data, Default)] struct Item {{ {item} }}
        #[derive(Data, Default)] struct Loot {{ {fields} }}
        impl mortise_sdk::Asset for Loot {{ const KIND: &'static str = "loot"; }}
        mortise_sdk::register_asset_type!(Loot);
        #[derive(Component, Default)] struct Chest {{ {fields} }}
        #[command("f.read")] fn read(editor: &mut Editor) -> Result<String> {{
            Ok(editor.assets().get_now::<Loot>(&AssetRef::new("assets/a.loot.ron"))?.to_value().to_string())
        }}"#
    )
}

fn first_version() -> String {
    loot("name: String, count: u32", "gold: u32, weight: f32, items: Vec<Item>")
}

fn second_version() -> String {
    loot("name: String", r#"#[field(was = "gold")] coins: u32, weight: String, items: Vec<Item>"#)
}

fn reload(studio: &Studio, fixture: &Fixture, source: &str) {
    fixture.rebuild(source);
    studio.editor.editor.plugins.load(&fixture.path()).unwrap();
}

#[test]
fn an_asset_migrates_on_a_reload_and_after_a_restart_and_its_old_values_come_back() {
    let fixture = Fixture::new("f", &first_version());
    let studio = Studio::with(headless().plugin(fixture.path()));
    studio.write(LOOT, r#"(format: 1, gold: 7, weight: 2.5, items: [(name: "a", count: 1), (name: "b", count: 2)])"#);
    studio.lua("editor.asset(editor.run('assets.create', 'assets', 'b.loot.ron')):set { gold = 3, weight = 1.5 } editor.run('f.read')");
    reload(&studio, &fixture, &second_version());
    assert_eq!(studio.lua("editor.run('f.read')"), r#"(coins: 7, weight: "", items: [(name: "a"), (name: "b")])"#);
    studio.lua("editor.asset('assets/a.loot.ron'):set { coins = 8, items = { { name = 'b' } } }");

    let studio = studio.restart(|_| {});
    assert_eq!(studio.lua("editor.asset('assets/b.loot.ron'):get().coins"), "3");
    reload(&studio, &fixture, &first_version().replace("gold: u32", r#"#[field(was = "coins")] gold: u32"#));
    assert_eq!(studio.lua("editor.run('f.read')"), r#"(gold: 8, weight: 2.5, items: [(name: "b", count: 2)])"#);
    assert_eq!(studio.problems(), [""; 0]);
}

#[test]
fn an_edit_changes_only_its_values_and_keeps_comments_and_unknown_fields() {
    let fixture = Fixture::new("f", &second_version());
    let studio = Studio::with(headless().plugin(fixture.path()));
    let text = r#"// Dropped by the troll.
Loot( // Balanced in May.
  format: 1,
  /* was 5 */ gold: 0x07, // Not too much!
  later: (deep: [1, 2]),
  items: [
    // The best one.
    (name: "sword", rarity: Rare(glow: 2)), // Keep first.
    (name: "stick", rarity: Common),
    (
      name: "cup", // Of tin.
      count: 3
    )
  ]
) // The end.
"#;
    let expected = r#"// Dropped by the troll.
Loot( // Balanced in May.
  format: 1,
  /* was 5 */ coins: 9, // Not too much!
  later: (deep: [1, 2]),
  items: [
    (
      name: "mug", // Of tin.
      count: 3
    ),
    // The best one.
    (name: "sword", rarity: Rare(glow: 2)), // Keep first.
    (name: "a // \"b\""),
  ],
  weight: "light",
) // The end.
"#;
    for newline in ["\n", "\r\n"] {
        studio.write(LOOT, text.replace('\n', newline));
        studio.lua(
            r#"local loot = editor.asset('assets/a.loot.ron')
            local function items(...) local all = {} for i, name in ipairs { ... } do all[i] = { name = name } end return { items = all } end
            loot:set(items('sword', 'cup')):set(items('cup', 'sword')):set(items('mug', 'sword', 'a // "b"'))
            loot:set { coins = 9 }:set { weight = 'light' }"#,
        );
        assert_eq!(studio.file(LOOT), expected.replace('\n', newline));
    }
}

#[test]
fn editor_asset_checks_what_it_is_given_and_follows_its_file() {
    let studio = Studio::new();
    studio.write("assets/a.material.ron", "(format: 1, top: 3, placement: (rotation: 1.0, nested: 2))");
    studio.write("assets/bad.material.ron", "(format: 1,\n metallic: \"very\")");
    studio.write("assets/red.png", png([255, 0, 0]));
    studio.lua("a = editor.asset('assets/a.material.ron') editor.run('assets.move', a.path, 'b.material.ron')");
    studio.lua("a:set { placement = { pixelated = true }, color = { 1, 0, 0 }, texture = 'assets/red.png' }");
    let text = studio.file("b.material.ron");
    assert!(
        text.contains("top: 3")
            && text.contains("(rotation: 1.0, nested: 2, pixelated: true)")
            && !text.contains("Asset(\"\""),
        "{text}"
    );
    assert_eq!(studio.lua("a.path, a:get().color.g, a:get().texture"), "b.material.ron\t0.0\tassets/red.png");
    for (wrong, cause) in [
        ("a.set, a, { shine = 1 }", "b.material.ron: shine is not a field"),
        ("a.set, a, { metallic = 'x' }", "metallic needs a finite number"),
        ("editor.asset, 'assets/bad.material.ron'", "bad.material.ron:2:12: metallic needs a finite number"),
        ("editor.asset, 'assets/none.material.ron'", "assets/none.material.ron is missing"),
        ("editor.asset, 'assets/red.png'", "assets/red.png is not a material"),
    ] {
        let failure = studio.lua(&format!("failure({wrong})"));
        assert!(failure.contains(cause), "{failure}");
    }
    assert_eq!((studio.file("b.material.ron"), studio.steps().len()), (text, 2));
}

#[test]
fn the_inspector_shows_and_discards_an_assets_unclaimed_values() {
    let studio = Studio::with(Setup::default());
    studio.write("assets/a.material.ron", "(format: 1,\n// Mine.\nroughness: 0.4, placement: (nested: 271))");
    studio.refresh();
    let studio = studio.windowed();
    studio.click("a.material.ron");
    assert!(studio.sees("271"));
    studio.click("Discard");
    let text = studio.file("assets/a.material.ron");
    assert!(!text.contains("271") && text.contains("// Mine.") && !studio.sees("271"), "{text}");
    assert!(studio.undo() && studio.file("assets/a.material.ron").contains("271"));
}

#[test]
fn a_components_unclaimed_values_stay_with_their_items_also_in_a_part() {
    let fixture = Fixture::new("f", &first_version());
    let studio = Studio::with(headless().plugin(fixture.path()));
    studio.lua(
        "function chest(name, parent)
          return scene.spawn(name, parent):add('Chest', { weight = 1, items = { { name = 'a', count = 1 }, { name = 'b', count = 2 }, { name = 'c', count = 3 } } })
        end
        chest('Plain') local root = scene.spawn('Root') chest('Part', root) chest('Overridden', root)
        editor.create_prefab(root, 'assets/r.prefab.ron')
        f 'Overridden':set('Chest', { weight = 5, items = { { name = 'c', count = 30 }, { name = 'b', count = 20 }, { name = 'a', count = 10 } } })
        function counts(name)
          local chest, all = f(name):get('Chest'), {}
          for i, item in ipairs(chest.items) do all[i] = item.count end
          return table.concat(all, ' ') .. ' ' .. chest.weight
        end",
    );
    reload(&studio, &fixture, &second_version());
    studio.lua(
        "for _, name in ipairs { 'Plain', 'Part', 'Overridden' } do
          f(name):set('Chest', { items = { { name = 'c' }, { name = 'b' } } }):set('Chest', { coins = 4 })
          f(name):set('Chest', { items = { { name = 'new' }, { name = 'c' }, { name = 'bee' } } }):set('Chest', { weight = 'x' })
        end editor.save()",
    );
    studio.reopen(SCENE);
    reload(&studio, &fixture, &first_version());
    assert_eq!(studio.lua("counts 'Plain', counts 'Part', counts 'Overridden'"), "0 3 2 1.0\t0 3 2 1.0\t0 30 20 5.0");
}
