//! Where the pieces of a stamp, a line or a rectangle go.
//!
//! All of it is worked out in the grid's own space, where the grid is the XZ plane and lengths are counted in cells.

use crate::brush::Mode;
use crate::pieces::{Kind, Piece, is_placed};
use mortise_sdk::glam::Vec3Swizzles;
use mortise_sdk::prelude::*;

pub const MOST_PIECES: usize = 10_000;

/// A prop lands on points this many to the cell.
const PROP_POINTS: f32 = 4.0;

#[derive(Clone, Copy)]
pub struct Grid {
    pub cell: f32,
    /// The direction that it faces. It is up, except in a view from the side.
    pub normal: Vec3,
    pub height: f32,
}

/// The middle of a piece, and its quarter turns to the right.
type Place = (Vec2, i32);

impl Grid {
    fn tilt(self) -> Mat4 {
        Mat4::from_quat(Quat::from_rotation_arc(Vec3::Y, self.normal))
    }

    fn world_from_grid(self) -> Mat4 {
        Mat4::from_translation(self.normal * self.height) * self.tilt() * Mat4::from_scale(Vec3::splat(self.cell))
    }

    fn in_cells(self, bounds: Bounds) -> Bounds {
        bounds.transformed(self.world_from_grid().inverse())
    }

    /// Seen from the side, everything is a tile.
    pub fn kind(self, bounds: Bounds) -> Kind {
        if self.normal == Vec3::Y { Kind::of(bounds.size(), self.cell) } else { Kind::Tile }
    }

    /// The poses in the world of the pieces of one stroke between two points.
    pub fn poses(self, piece: &Piece, mode: Mode, [from, to]: [Vec3; 2], turns: i32) -> Result<Vec<Mat4>> {
        let [from, to] = [from, to].map(|point| self.world_from_grid().inverse().transform_point3(point).xz());
        let (kind, own) = (self.kind(piece.shape.bounds), Self { height: 0.0, ..self }.in_cells(piece.shape.bounds));
        let span = own.size().xz().round().max(Vec2::ONE);
        let places = match kind {
            Kind::Tile => {
                let span = if turns % 2 == 0 { span } else { vec2(span.y, span.x) };
                let middle = |point: Vec2| (point - span / 2.0).round() + span / 2.0;
                repeat(mode, middle(from), middle(to), span)?.into_iter().map(|at| (at, turns)).collect()
            }
            Kind::Wall => {
                let own_turns = i32::from(own.size().z > own.size().x) + 2 * turns;
                let walls = walls(mode, from, to, span.max_element())?;
                walls.into_iter().map(|(at, facing)| (at, facing + own_turns)).collect()
            }
            Kind::Prop => {
                let point = |point: Vec2| (point * PROP_POINTS).round() / PROP_POINTS;
                let (from, apart) = (if mode == Mode::Stamp { to } else { from }, span.max_element());
                Vec::from_iter(
                    repeat(mode, point(from), point(to), Vec2::splat(apart))?.into_iter().map(|at| (at, turns)),
                )
            }
        };
        // Kits put a piece's origin at its middle, at a corner or on a side.
        let middle = if kind == Kind::Prop { Vec2::ZERO } else { (own.center().xz() * 2.0).round() / 2.0 };
        let is_origin_inside = self.normal == Vec3::Y && own.size().y > 0.1 && own.min.y < own.size().y * -0.4;
        let anchor = vec3(middle.x, if is_origin_inside { own.min.y } else { 0.0 }, middle.y);
        let pose = |(at, turns): Place| {
            let turn =
                Transform { rotation: Vec3::Y * -90.0 * turns.rem_euclid(4) as f32, ..Transform::default() }.matrix();
            let origin = vec3(at.x, 0.0, at.y) - turn.transform_vector3(anchor);
            let position = (self.world_from_grid().transform_point3(origin) * 1e4).round() / 1e4 + 0.0;
            Mat4::from_translation(position) * self.tilt() * turn * self.tilt().transpose()
        };
        Ok(places.into_iter().map(pose).collect())
    }

    /// The edges of the cells around a point.
    pub fn lines_around(self, point: Vec3) -> impl Iterator<Item = [Vec3; 2]> {
        let middle = self.world_from_grid().inverse().transform_point3(point).with_y(0.0).floor() + vec3(0.5, 0.0, 0.5);
        let lines =
            [-1.5, -0.5, 0.5, 1.5].into_iter().flat_map(|at| [(Vec3::X * at, Vec3::Z), (Vec3::Z * at, Vec3::X)]);
        lines.map(move |(at, along)| {
            [-2.0, 2.0].map(|end| self.world_from_grid().transform_point3(middle + at + along * end))
        })
    }

    /// The placed pieces that a new one would double: tiles in its cell, walls on its edge, or the same prop.
    pub fn occupants(self, scene: Scene, piece: &Piece, pose: Mat4) -> Result<Vec<EntityRef>> {
        let new = piece.shape.bounds.transformed(pose);
        let (kind, own) = (self.kind(new), self.in_cells(new));
        let is_in_the_way = |entity: EntityRef, bounds: Bounds| {
            let other = self.in_cells(bounds);
            let is_there = (other.center() - own.center()).xz().abs().max_element() < 0.12;
            // A floor lies under a block, and a rug on a floor is painted on a raised grid.
            let is_as_high = (other.min.y - own.min.y).abs() < 0.12 && (other.size().y < 0.25) == (own.size().y < 0.25);
            is_there && is_as_high && self.kind(bounds) == kind && (kind != Kind::Prop || piece.is_shown_by(entity))
        };
        let near = scene
            .pieces_in(new.grown(self.cell * 0.01), &[])?
            .into_iter()
            .map(|(id, bounds)| (scene.entity(id), bounds));
        Ok(near
            .filter(|(entity, bounds)| is_placed(*entity) && is_in_the_way(*entity, *bounds))
            .map(|it| it.0)
            .collect())
    }
}

pub fn check_count(count: f32) -> Result<()> {
    if count <= MOST_PIECES as f32 { Ok(()) } else { Err(failure!("one stroke can have {MOST_PIECES} pieces at most")) }
}

/// Points that are `apart` from each other, in a line or in a filled rectangle.
fn repeat(mode: Mode, from: Vec2, to: Vec2, apart: Vec2) -> Result<Vec<Vec2>> {
    let steps = ((to - from) / apart).round();
    if mode == Mode::Rectangle {
        check_count((steps.abs() + 1.0).element_product())?;
        let row = |z: u32| (0..=steps.x.abs() as u32).map(move |x| vec2(x as f32, z as f32));
        return Ok((0..=steps.y.abs() as u32).flat_map(row).map(|at| from + at * steps.signum() * apart).collect());
    }
    let count = steps.abs().max_element();
    check_count(count + 1.0)?;
    Ok((0..=count as u32).map(|step| from + (steps * step as f32 / count.max(1.0)).round() * apart).collect())
}

/// The quarter turns that make a wall's +Z side face in a direction.
fn facing(direction: Vec2) -> i32 {
    [Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y, Vec2::X].iter().position(|own| own.dot(direction) > 0.0).unwrap_or(0) as i32
}

/// Walls from one corner of the grid to another, which is straight ahead.
fn wall_run(from: Vec2, to: Vec2, length: f32, toward: Vec2) -> impl Iterator<Item = Place> {
    let (step, count) = ((to - from).normalize_or_zero() * length, (from.distance(to) / length).ceil() as u32);
    (0..count).map(move |index| (from + step * (index as f32 + 0.5), facing(toward)))
}

/// A rectangle's walls face inward. Other walls face the side on which the stroke began.
fn walls(mode: Mode, from: Vec2, to: Vec2, length: f32) -> Result<Vec<Place>> {
    check_count(((to - from).abs() + 2.0).element_sum() * 2.0)?;
    if mode == Mode::Rectangle {
        let (min, max) = (from.min(to).floor(), from.max(to).floor() + 1.0);
        let corners = [min, vec2(max.x, min.y), max, vec2(min.x, max.y), min];
        let side = |ends: &[Vec2]| wall_run(ends[0], ends[1], length, (ends[1] - ends[0]).perp());
        return Ok(corners.windows(2).flat_map(side).collect());
    }
    // A click takes the nearest edge, and a drag the line of the grid that it follows.
    let (drag, off_corner) = ((to - from).abs(), from - from.round());
    let leaning = if drag.max_element() > 0.5 { drag } else { off_corner.abs() };
    let (along, across) = if leaning.x >= leaning.y { (Vec2::X, Vec2::Y) } else { (Vec2::Y, Vec2::X) };
    let (low, high) = (from.min(to).dot(along), from.max(to).dot(along));
    // A drag from corner to corner may overshoot them a little.
    let slack = if drag.max_element() > 0.5 { 0.25 } else { 0.0 };
    let ends = [(low + slack).floor(), (high - slack).floor() + 1.0].map(|end| from.round() * across + along * end);
    Ok(wall_run(ends[0], ends[1], length, across * off_corner.dot(across).signum()).collect())
}
