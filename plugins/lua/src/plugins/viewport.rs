//! The viewport that a tool or an overlay gets.

use super::ui::{self, Area, Key, Tint};
use crate::api::scene::hit;
use crate::runtime::errors::OrRaise;
use crate::values::entity::LuaEntity;
use crate::values::from_lua::Point;
use crate::values::to_lua::data;
use mlua::{AnyUserData, Function, Lua, MultiValue, Result, Table, UserData, UserDataFields, UserDataMethods};
use mortise_sdk::AssetRef;
use mortise_sdk::extensions::Callable;
use mortise_sdk::glam::Vec3;
use mortise_sdk::spatial::models::SHAPE;
use mortise_sdk::spatial::{Grab, Pointer, Snapping, Transform, Viewport};
use mortise_sdk::ui::{Role, Stroke};

pub struct LuaViewport(pub Viewport);

fn name(grab: Grab) -> String {
    format!("{grab:?}").to_lowercase()
}

fn or_up(normal: Option<Point>) -> Vec3 {
    normal.map_or(Vec3::Y, |normal| normal.0)
}

fn pointer(lua: &Lua, Pointer { position, origin, free, pressed, released, .. }: Pointer) -> Result<Table> {
    let table = lua.create_table_from([("free", free), ("pressed", pressed), ("released", released)])?;
    table.set("position", data(lua, &position)?)?;
    table.set("origin", data(lua, &origin)?).map(|()| table)
}

/// The contents may use the viewport too, so it is not borrowed while they run.
fn toolbar(lua: &Lua, (object, contents): (AnyUserData, Function)) -> Result<MultiValue> {
    let mut copy = object.borrow::<LuaViewport>()?.0.clone();
    let outcome = copy.toolbar(&mut ui::current(lua)?, |_| ui::fill(lua, &contents));
    object.borrow_mut::<LuaViewport>()?.0.toolbar_room = copy.toolbar_room;
    outcome
}

impl UserData for LuaViewport {
    fn add_fields<F: UserDataFields<Self>>(fields: &mut F) {
        fields.add_field_method_get("pointer", |lua, this| pointer(lua, this.0.pointer));
        fields.add_field_method_get("rect", |_, this| Ok(Area(this.0.view.rect)));
        fields.add_field_method_get("grid_height", |_, this| Ok(this.0.grid_height));
        fields.add_field_method_get("turns", |_, this| Ok(this.0.turns));
    }

    fn add_methods<M: UserDataMethods<Self>>(methods: &mut M) {
        methods.add_method("ray", |lua, this, ()| {
            let ray = this.0.pointer_ray();
            Ok((data(lua, &ray.origin)?, data(lua, &ray.direction)?))
        });
        methods.add_method("surface", |lua, this, ignored: Option<Vec<LuaEntity>>| {
            let ignored = Vec::from_iter(ignored.into_iter().flatten().map(|entity| entity.0));
            this.0.surface(&ignored).or_raise()?.map(|found| hit(lua, found)).transpose()
        });
        methods.add_method("on_plane", |lua, this, (point, normal): (Option<Point>, Option<Point>)| {
            data(lua, &this.0.pointer_ray().hit_plane(point.map_or(Vec3::ZERO, |point| point.0), or_up(normal)))
        });
        methods.add_method("ground", |lua, this, ()| data(lua, &this.0.ground(&[]).or_raise()?.map(|hit| hit.point)));
        methods.add_method("snap", |lua, this, Point(point)| {
            let snapping = Snapping::current();
            data(lua, &if snapping.to_grid { snapping.nearest(point, this.0.grid_height) } else { point })
        });
        methods.add_method_mut("ghost", |_, this, (path, Point(at), rotation): (String, Point, Option<Point>)| {
            let pose = Transform { rotation: rotation.map_or(Vec3::ZERO, |angles| angles.0), ..Transform::at(at) };
            let shape = SHAPE.call_if_provided((AssetRef::new(&path),)).or_raise()?.flatten();
            this.0.ghost(&shape.unwrap_or_default(), &[pose.matrix()]);
            Ok(())
        });
        methods.add_method("project", |lua, this, Point(point)| data(lua, &this.0.view.project(point)));

        methods.add_method("line", |lua, this, (points, color, width): (Vec<Point>, Option<Tint>, Option<f32>)| {
            let (points, mut ui) = (Vec::from_iter(points.into_iter().map(|point| point.0)), ui::current(lua)?);
            this.0.line(&mut ui, &points, Stroke::new(width.unwrap_or(2.0), Tint::or(color, Role::Accent)));
            Ok(())
        });
        methods.add_method(
            "circle",
            |lua, this, (Point(center), radius, color, normal): (Point, f32, Option<Tint>, _)| {
                let stroke = Stroke::new(2.0, Tint::or(color, Role::Accent));
                ui::current(lua).map(|mut ui| this.0.circle(&mut ui, center, or_up(normal), radius, stroke))
            },
        );
        methods.add_method_mut(
            "icon",
            |lua, this, (Point(at), icon, color, entity): (Point, String, _, Option<LuaEntity>)| {
                let (entity, color) = (entity.map(|entity| entity.0), Tint::or(color, Role::Text));
                ui::current(lua).map(|mut ui| this.0.icon(&mut ui, entity, at, &icon, color))
            },
        );
        methods.add_method("readout", |lua, this, text: String| {
            ui::current(lua).map(|mut ui| this.0.readout(&mut ui, &text))
        });
        methods.add_function("toolbar", toolbar);

        methods.add_method_mut("grab", |_, this, (key, under_pointer): (Key, Option<bool>)| {
            Ok(name(this.0.grab(key, under_pointer.unwrap_or(true))))
        });
        methods.add_method_mut("point_handle", |lua, this, (key, Point(mut point), normal): (Key, Point, _)| {
            let grab = this.0.point_handle(&mut ui::current(lua)?, key, &mut point, or_up(normal));
            Ok((data(lua, &point)?, name(grab)))
        });
    }
}
