//! What every release gave its users still works: see `tests/frozen`.

use mortise_files::disk::reversible::Stash;
use mortise_files::journal::crashes::unsaved_work;
use mortise_tests::*;
use mortise_value::Type;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

fn releases() -> Vec<PathBuf> {
    let folders = checkout().join("tests/frozen").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let releases: Vec<_> = folders.filter(|folder| folder.is_dir()).collect();
    assert!(!releases.is_empty());
    releases
}

fn files(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|entry| if entry.is_dir() { files(&entry) } else { vec![entry] }).collect()
}

fn text(file: impl AsRef<Path>) -> String {
    std::fs::read_to_string(file).unwrap()
}

fn copy(sandbox: &Sandbox, from: &Path, to: &str) {
    for file in files(from) {
        sandbox.write(
            Path::new(to).join(file.strip_prefix(from).unwrap()).to_str().unwrap(),
            std::fs::read(&file).unwrap(),
        );
    }
}

#[test]
fn a_plugin_built_against_its_interface_loads_and_works() {
    for release in releases() {
        let editor = Setup::only(&[]).headless();
        copy(&editor.sandbox, &release.join("plugin-api"), "");
        editor.sandbox.write("lib.rs", editor.sandbox.read("lib.rs") + text(release.join("binary.rs")).as_str());
        let version = format!("{}.0", release.file_name().unwrap().display());
        let library = Fixture::rustc(&editor.sandbox.path(""), "mortise-plugin-api", &version, "abi_stable").unwrap();
        editor.editor.plugins.load(&library).unwrap();
        let id = "11111111-1111-1111-1111-111111111111";
        let every = format!(
            r#"[2.5, None, Some(true), -7, 0.25, b"ab", ("é"), {{"key": Spot}}, Entity("{id}"), Asset("id", "path")]"#
        );
        assert_eq!((editor.run("relic.make", ()).to_string(), editor.steps()), (every, vec!["Make a Relic".into()]));
    }
}

#[test]
fn its_plugin_source_script_project_and_settings_work() {
    for release in releases() {
        let sandbox = std::rc::Rc::new(Sandbox::default());
        copy(&sandbox, &release.join("files"), "");
        let library = Fixture::compile("old", &text(release.join("source.rs"))).unwrap();
        assert_eq!(sandbox.mortise(["check", "project", "--trust", "--plugin", library.to_str().unwrap()]).ok(), "");
        let editor = Setup::default().plugin(library).headless_in(sandbox.clone());
        editor.editor.projects.known.trust(&sandbox.path("project")).unwrap();
        editor.editor.projects.open(&sandbox.path("project"), None).unwrap();
        sandbox.mortise(["convert", "project/scenes/main.scene.ron", "project/copy.scene.ron"]).ok();
        assert!(sandbox.read("project/copy.scene.ron").contains("wobble: 2.0"));
        assert_eq!(editor.editor.settings.preferences().theme.to_string(), "Night");

        let editor = editor.with_window([1280, 900]);
        editor.run("lua.run", (release.join("script.lua").to_str().unwrap().to_owned(),));
        assert_eq!(
            editor.problems().into_iter().filter(|problem| !problem.contains(".wobble")).collect::<Vec<_>>(),
            [""; 0]
        );
    }
}

#[test]
fn its_journal_is_recovered_and_its_layout_opens() {
    for release in releases() {
        let sandbox = std::rc::Rc::new(Sandbox::default());
        copy(&sandbox, &release.join("files"), "");
        copy(&sandbox, &release.join("crash"), "home/recovery/crash");
        let work = unsaved_work(&sandbox.path("home/recovery")).remove(0);
        let recovered = work.document(Default::default(), &Stash(sandbox.path("stash"))).unwrap();
        let has_history = release.join("crash/100000002.history").exists();
        assert_eq!(recovered.steps().done().count() > 0, has_history);
        sandbox.mortise(["recover", "/lost/main.scene.ron", "-o", "found.scene.ron"]).ok();
        assert_eq!(sandbox.read("found.scene.ron"), text(release.join("recovered.scene.ron")));

        let editor = Setup::default().watching().headless_in(sandbox).with_window([1280, 720]);
        assert!(editor.sees("History tab") && editor.problems().is_empty());
    }
}

/// The names that programs rely on and that no layout check sees, a line each.
fn interface() -> BTreeSet<String> {
    let (mut lines, editor) = (BTreeSet::new(), Setup::default().window());
    for point in ["command", "service", "panel", "component", "settings"] {
        for extension in editor.editor.shortcuts.listing(point) {
            let own =
                extension.info.field("parameters").or(extension.info.field("ty").and_then(|ty| ty.field("fields")));
            let fields: Vec<mortise_value::Field> =
                own.map(|own| Data::from_value(own.clone()).unwrap()).unwrap_or_default();
            let needed =
                fields.iter().rposition(|field| !matches!(field.ty, Type::Option(_))).filter(|_| point == "command");
            let name = format!("{point} {}", extension.id);
            lines.insert(needed.map_or(name.clone(), |last| format!("{name} needs {}", last + 1)));
            for (field, number) in fields.iter().zip(1..) {
                let Value::Variant(kind, _) = field.ty.to_value() else { unreachable!() };
                let place = if point == "command" { number.to_string() } else { field.name.clone() };
                lines.insert(format!("{name} {place}: {kind}"));
            }
        }
    }
    for signature in editor.editor.plugins.declared() {
        lines.extend([format!("name {}", signature.name), format!("signature {} {signature}", signature.name)]);
    }
    for file in ["plugin-api", "sdk/src"].into_iter().flat_map(|folder| files(&checkout().join(folder))) {
        let (source, mut owner, mut in_record) = (text(&file), "", false);
        let constants = source.split("pub const ").skip(1).filter_map(|rest| rest.split(';').next());
        let names = constants.filter(|constant| constant.contains(": fn(")).filter_map(|it| it.split('"').nth(1));
        lines.extend(names.map(|name| format!("name {name}")));
        for line in source.lines().filter(|_| !file.ends_with("icons.rs")) {
            in_record = ["record! {", "constants! {", "flags! {"].contains(&line) || (in_record && line != "}");
            match line.trim().trim_start_matches("pub ").trim_start_matches("struct ") {
                item if item.starts_with("const ") && item.contains(": &str = \"") && line.contains("pub ") => {
                    lines.insert(format!("name {}", item.split('"').nth(1).unwrap()));
                }
                item if !in_record || item.starts_with(['/', '#']) => {}
                item if item.ends_with(" {") => owner = item.trim_end_matches(" {"),
                item => lines.extend(item.strip_suffix(',').map(|member| format!("member {owner} {member}"))),
            }
        }
    }
    let globals = "local found = {} for name, value in pairs(_G) do found[#found + 1] = name
        for member in pairs(type(value) == 'table' and value ~= _G and value or {}) do found[#found + 1] = name .. '.' .. member end
        end return table.concat(found, ' ')";
    lines.extend(editor.lua(globals).split(' ').map(|name| format!("lua {name}")));
    let mut commands = vec![String::new()];
    while let Some(command) = commands.pop() {
        let help = editor.sandbox.mortise(command.split_whitespace().chain(["-h"])).ok();
        let inner = help
            .lines()
            .skip_while(|line| *line != "Commands:")
            .skip(1)
            .map_while(|line| line.split_whitespace().next());
        commands.extend(inner.filter(|name| *name != "help").map(|name| format!("{command} {name}")));
        let options =
            help.lines().filter(|line| line.trim_start().starts_with('-')).flat_map(|line| line.split([' ', ',']));
        lines.extend(options.filter(|word| word.starts_with('-')).map(|option| format!("mortise{command} {option}")));
    }
    lines
}

#[test]
fn every_name_that_it_had_is_still_there() {
    let now = interface();
    // For the next release to freeze.
    std::fs::write(target().join("interface.txt"), now.iter().map(|line| format!("{line}\n")).collect::<String>())
        .unwrap();
    for release in releases() {
        let frozen = text(release.join("interface.txt"));
        // A command's parameter may come to take more than it did.
        let is_widened = |line: &str| {
            line.starts_with("command ")
                && line.rsplit_once(": ").is_some_and(|(it, _)| now.contains(&format!("{it}: Any")))
        };
        assert_eq!(Vec::from_iter(frozen.lines().filter(|line| !now.contains(*line) && !is_widened(line))), [""; 0]);
    }
}
