//! Writes what the Lua language server needs to complete the API and every component's fields.

use crate::values::to_lua::CHANNELS;
use mortise_sdk::extensions::requests::ANNOTATE;
use mortise_sdk::prelude::*;
use mortise_sdk::{Field, Type, extensions, short_name};
use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::{Path, PathBuf};

const FILE: &str = ".lua/mortise.lua";
const SETTINGS_FILE: &str = ".luarc.json";
const SETTINGS: &str = "{\n  \"runtime.version\": \"Lua 5.4\",\n  \"runtime.path\": [\"scripts/?.lua\", \"?.lua\"],\n  \
    \"workspace.library\": [\".lua\"]\n}\n";

/// Text that cannot leave its comment.
fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

fn identifier(name: &str) -> String {
    let is_keyword = ["and", "end", "function", "local", "nil", "not", "or", "repeat", "then", "until"].contains(&name);
    name.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_") + if is_keyword { "_" } else { "" }
}

/// A type as annotations spell it. What is `written` may leave fields out and give vectors as lists.
fn spell(ty: &Type, written: bool) -> String {
    let or_list = if written { "|number[]" } else { "" };
    match ty {
        Type::Bool => "boolean".into(),
        Type::Int { .. } => "integer".into(),
        Type::F32 | Type::F64 => "number".into(),
        Type::Text | Type::Asset => "string".into(),
        Type::Vector(length) => format!("vec{length}{or_list}"),
        Type::Color => format!("color{or_list}"),
        Type::Entity => "Entity?".into(),
        Type::Any => "any".into(),
        Type::Recursive(_) => "table".into(),
        Type::Option(inner) => format!("({})?", spell(inner, written)),
        Type::List(item) => format!("({})[]", spell(item, written)),
        Type::Tuple(items) => format!("[{}]", join(items.iter().map(|item| spell(item, written)), ", ")),
        Type::Map(key, item) => format!("table<{}, {}>", spell(key, written), spell(item, written)),
        Type::Struct(ty) => {
            let field = |field: &Field| format!("{}{}: {}", field.name, optional(written), spell(&field.ty, written));
            format!("{{ {} }}", join(ty.fields.iter().map(field), ", "))
        }
        Type::Enum(ty) => {
            let variants = ty.variants.iter().map(|variant| match &variant.payload {
                None => format!("{:?}", variant.name),
                Some(Type::Tuple(items)) if items.len() == 1 => {
                    format!("{{ {}: {} }}", variant.name, spell(&items[0], written))
                }
                Some(payload) => format!("{{ {}: {} }}", variant.name, spell(payload, written)),
            });
            join(variants, "|")
        }
    }
}

fn optional(is: bool) -> &'static str {
    if is { "?" } else { "" }
}

fn join(parts: impl Iterator<Item = String>, glue: &str) -> String {
    parts.collect::<Vec<_>>().join(glue)
}

fn vectors(text: &mut String) -> Result<()> {
    let axes = crate::values::to_lua::AXES;
    for (name, keys) in [("vec2", &axes[..2]), ("vec3", &axes[..3]), ("vec4", &axes[..]), ("color", &CHANNELS[..])] {
        writeln!(text, "\n---@class {name}")?;
        keys.iter().try_for_each(|key| writeln!(text, "---@field {key} number"))?;
        ["add", "sub", "mul", "div"]
            .iter()
            .try_for_each(|name_of| writeln!(text, "---@operator {name_of}(any): {name}"))?;
        writeln!(text, "---@operator unm: {name}")?;
        let other = format!(", other: {name}|number[]");
        let mut methods = vec![
            ("dot", other.clone(), "number"),
            ("distance", other.clone(), "number"),
            ("length", String::new(), "number"),
            ("normalized", String::new(), name),
            ("lerp", format!("{other}, part: number"), name),
        ];
        methods.extend((name == "vec3").then_some(("cross", other, name)));
        for (method, parameters, result) in methods {
            writeln!(text, "---@field {method} fun(self: {name}{parameters}): {result}")?;
        }
        writeln!(text, "\n---@return {name}\nfunction {name}({}) end", keys.join(", "))?;
    }
    Ok(())
}

fn components(editor: &Editor, text: &mut String) -> Result<()> {
    let mut types = Vec::clone(&editor.component_types());
    types.sort_by(|a, b| a.id.cmp(&b.id));
    let (mut names, mut reads, mut writes) = (Vec::new(), String::new(), String::new());
    for known in &types {
        let (class, short) = (format!("component.{}", identifier(&known.id)), short_name(&known.id));
        for (suffix, written) in [("", false), (".fields", true)] {
            writeln!(text, "\n--- {}\n---@class {class}{suffix}", one_line(&known.info.doc))?;
            for Field { name, ty, hints, .. } in &known.info.ty.fields {
                writeln!(
                    text,
                    "---@field {name}{} {} # {}",
                    optional(written),
                    spell(ty, written),
                    one_line(&hints.doc)
                )?;
            }
        }
        let is_unique = types.iter().filter(|other| short_name(&other.id) == short).count() == 1;
        let spellings: BTreeSet<&str> = [known.id.as_str()].into_iter().chain(is_unique.then_some(short)).collect();
        let name = join(spellings.iter().map(|name| format!("{name:?}")), "|");
        writeln!(reads, "---@overload fun(self: Entity, type: {name}, index?: integer): {class}")?;
        writeln!(
            writes,
            "---@overload fun(self: Entity, type: {name}, fields?: {class}.fields, index?: integer): Entity"
        )?;
        names.push(name);
    }
    writeln!(text, "\n---@alias ComponentName {}", join(names.into_iter().chain(["string".into()]), "|"))?;
    writeln!(text, "\n--- A copy of a component, or nil.\n{reads}function Entity:get(type, index) end")?;
    writeln!(text, "\n--- Adds a component.\n{writes}function Entity:add(type, fields) end")?;
    Ok(writeln!(text, "\n--- Changes the named fields.\n{writes}function Entity:set(type, fields, index) end")?)
}

fn commands(editor: &Editor, text: &mut String) -> Result<()> {
    let mut groups = BTreeSet::new();
    for command in editor.commands().iter().filter(|command| command.info.for_scripts) {
        let Some((group, name)) = command.id.split_once('.') else { continue };
        let (group, parameters) = (identifier(group), &command.info.parameters);
        if groups.insert(group.clone()) {
            writeln!(text, "\n{group} = {{}}")?;
        }
        writeln!(text, "\n--- {}", one_line(&command.info.doc))?;
        for Field { name, ty, .. } in parameters {
            writeln!(text, "---@param {} {}", identifier(name), spell(ty, true))?;
        }
        let names = join(parameters.iter().map(|parameter| identifier(&parameter.name)), ", ");
        writeln!(text, "function {group}.{}({names}) end", identifier(name))?;
    }
    Ok(())
}

/// Writes the annotations, unless they are as they should be.
fn write(editor: &Editor, project: &Path) -> Result<()> {
    let mut text = String::from(concat!(include_str!("annotations.lua"), include_str!("plugin_annotations.lua")));
    writeln!(text, "\n---@class icons")?;
    icons::ALL.iter().try_for_each(|(name, _)| writeln!(text, "---@field {name} string"))?;
    writeln!(
        text,
        "icons = {{}}\n\n---@alias Role {}",
        join(Role::ALL.iter().map(|(name, _)| format!("{name:?}")), "|")
    )?;
    let keys = mortise_sdk::play::KEYS
        .iter()
        .chain(&mortise_sdk::play::MOUSE_BUTTONS)
        .chain(mortise_sdk::play::GAMEPAD_INPUTS);
    writeln!(text, "\n---@alias Key string|{}", join(keys.map(|key| format!("{key:?}")), "|"))?;
    vectors(&mut text)?;
    components(editor, &mut text)?;
    commands(editor, &mut text)?;
    let file = project.join(FILE);
    if std::fs::read(&file).is_ok_and(|old| old == text.as_bytes()) {
        return Ok(());
    }
    editor.outside_history(|| editor.write_file(&file, text.into_bytes()))
}

fn set_up(editor: &Editor, project: &Path) -> Result<()> {
    if !project.join(SETTINGS_FILE).exists() {
        editor.outside_history(|| editor.write_file(&project.join(SETTINGS_FILE), SETTINGS.into()))?;
    }
    write(editor, project)
}

#[on_new_project]
fn annotate_new_project(editor: &mut Editor, project: PathBuf) -> Result<()> {
    set_up(editor, &project)
}

/// Gives code editors completion for this project's scripts.
#[command(ANNOTATE, title = "Write Lua Annotations", icon = icons::CODE)]
fn annotate(editor: &mut Editor, folder: Option<String>) -> Result<()> {
    set_up(
        editor,
        &folder.map(PathBuf::from).or_else(|| editor.project()).ok_or_else(|| failure!("no project is open"))?,
    )
}

/// What the annotations were last checked against.
#[derive(State, Default)]
struct Checked {
    #[field(skip)]
    against: (u64, Scene),
}

/// Brings the open project's annotations up to date, if it has any.
pub fn keep_current(editor: &Editor) -> Result<()> {
    let now = (extensions::generation(), editor.scene());
    if std::mem::replace(&mut editor.state::<Checked>()?.against, now) == now {
        return Ok(());
    }
    editor.project().filter(|project| project.join(FILE).exists()).map_or(Ok(()), |project| write(editor, &project))
}

#[status]
fn follow_schemas(editor: &mut Editor) -> Result<()> {
    keep_current(editor)
}
