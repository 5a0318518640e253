//! Declares render passes, and holds the object that their functions draw with.

use super::calls::{self, Pace, Plugin};
use super::options::Options;
use crate::runtime::errors::OrRaise;
use crate::values::from_lua;
use mlua::{Error, Function, Lua, Result, Table, UserData, UserDataFields, UserDataMethods, Value as LuaValue};
use mortise_sdk::glam::Vec4;
use mortise_sdk::kinds::Description;
use mortise_sdk::spatial::{Drawing, RenderPass, RenderPassInfo, Stage};
use mortise_sdk::{Type, Value};

const STAGES: [(&str, Stage); 3] =
    [("after_opaque", Stage::AfterOpaque), ("after_transparent", Stage::AfterTransparent), ("post", Stage::Post)];

pub fn add(lua: &Lua, plugin: &Table) -> Result<()> {
    plugin.set("render_pass", lua.create_function(render_pass)?)
}

fn render_pass(lua: &Lua, (first, second): (LuaValue, Option<Function>)) -> Result<()> {
    let (plugin, (options, draw)) = (Plugin::of(lua), Options::and_function(lua, first, second)?);
    let name = options.get::<String>("stage")?.unwrap_or(STAGES[0].0.into());
    let unknown =
        || Error::external(format!("there is no stage {name:?}; there are {}", STAGES.map(|it| it.0).join(", ")));
    let info = RenderPassInfo {
        stage: STAGES.iter().find(|(known, _)| *known == name).ok_or_else(unknown)?.1,
        components: options.texts("with")?.iter().map(|name| plugin.component_named(lua, name)).collect(),
    };
    options.finish()?;
    let id = plugin.next_id("render_pass");
    calls::declare(lua, &id, Description::new(RenderPass::POINT, &id, &info), Pace::Repeating, move |lua, call| {
        let (drawing,) = call.arguments(RenderPass::POINT).or_raise()?;
        calls::in_scene(lua, drawing.scene, || draw.call(LuaDrawing(drawing)))
    })
}

/// Each item is a number, a vector, a colour or a short list of numbers, and is filled up with zeroes.
fn numbers(given: Option<Vec<LuaValue>>) -> Result<Vec<Vec4>> {
    let vector = |item: &LuaValue| {
        let parts = match from_lua::convert(&Type::Any, item).or_raise()? {
            Value::Tuple(parts) | Value::List(parts) => parts,
            other => vec![other],
        };
        let parts = parts.iter().map(Value::as_f64).collect::<Option<Vec<_>>>().filter(|parts| parts.len() <= 4);
        let parts = parts.ok_or_else(|| Error::external("each of a shader's numbers must be one to four numbers"))?;
        Ok(Vec4::from([0, 1, 2, 3].map(|index| parts.get(index).copied().unwrap_or_default() as f32)))
    };
    given.iter().flatten().map(vector).collect()
}

struct LuaDrawing(Drawing);

impl UserData for LuaDrawing {
    fn add_fields<F: UserDataFields<Self>>(fields: &mut F) {
        fields.add_field_method_get("time", |_, this| Ok(this.0.time));
    }

    fn add_methods<M: UserDataMethods<Self>>(methods: &mut M) {
        methods.add_method("effect", |_, this, (shader, given): (String, _)| {
            this.0.effect(&shader, &numbers(given)?).or_raise()
        });
        methods.add_method(
            "triangles",
            |_, this, (shader, given, vertices, instances): (String, _, u32, Option<u32>)| {
                this.0.triangles(&shader, &numbers(given)?, vertices, instances.unwrap_or(1)).or_raise()
            },
        );
    }
}
