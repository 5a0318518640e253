//! Plugins built against other versions of the interface: each is a changed copy of `plugin-api`.

use mortise_tests::*;
use std::path::PathBuf;

const ENTRY: &str = r#"
#[unsafe(no_mangle)]
extern "C" fn mortise_plugin_entry() -> &'static Plugin {
    extern "C" fn load(host: &Host, _: Sink<'_, u8>) -> Status {
        let table = (host.table)(history::HistoryRef::ID.into(), Some(history::HistoryRef::LAYOUT));
        if table.is_null() {
            return Status::FAILED;
        }
        unsafe { std::mem::transmute::<*const (), history::HistoryRef>(table) }.begin()("".into())
    }
    Box::leak(Box::new(Plugin { api: API_VERSION, id: "raw".into(), version: "1.0.0".into(), load }))
}"#;

const END: &str = "end: extern \"C\" fn(keep: bool) -> Status,";

fn built_with(sandbox: &Sandbox, old: &str, new: &str) -> PathBuf {
    let mut replaced = false;
    for file in checkout().join("plugin-api/src").read_dir().unwrap().flatten() {
        let (name, source) = (file.file_name().into_string().unwrap(), std::fs::read_to_string(file.path()).unwrap());
        replaced |= source.contains(old);
        // Without its doc comments, a function can be taken out.
        let code: Vec<&str> = source.lines().filter(|line| !line.trim_start().starts_with("///")).collect();
        sandbox.write(&name, code.join("\n").replace(old, new) + if name == "lib.rs" { ENTRY } else { "" });
    }
    assert!(replaced, "{old} is not in the interface");
    Fixture::rustc(&sandbox.path(""), "mortise-plugin-api", "1.1.0", "abi_stable").unwrap()
}

fn verdict(old: &str, new: &str) -> Result<String, String> {
    let editor = Setup::only(&[]).headless();
    editor.editor.plugins.load(&built_with(&editor.sandbox, old, new)).map_err(|error| error.to_string())
}

#[test]
fn a_plugin_built_when_a_table_was_shorter_loads() {
    assert_eq!(verdict(END, ""), Ok("raw".into()));
}

#[test]
fn a_plugin_for_a_newer_api_is_refused_with_both_versions() {
    let error = verdict("major: 1, minor: 1", "major: 1, minor: 4").unwrap_err();
    assert!(
        error.starts_with("plugin \"raw\" needs plugin API 1.4 and this editor has 1.1: update Mortise"),
        "{error}"
    );
}

#[test]
fn a_layout_that_does_not_match_is_refused_with_both_versions() {
    for changed in [format!("{END} more: extern \"C\" fn(),"), END.replace("bool", "u64")] {
        let error = verdict(END, &changed).unwrap_err();
        assert!(
            error.contains("built for plugin API 1.1 and this editor has 1.1, but the layout of its `history` table"),
            "{error}"
        );
    }
}
