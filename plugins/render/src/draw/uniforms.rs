//! The uniforms of one picture: its camera, backdrop and environment, laid out as `frame.wgsl` reads them.

use crate::scene::RenderScene;
use mortise_sdk::gpu::{BindGroup, BindingKind, Buffer, BufferKind, Handle};
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::View;
use mortise_sdk::spatial::services::{Grid, Shot};

/// Pixels of a picture: `[x, y, width, height]`.
pub type Region = [u32; 4];

/// Every adapter can draw a side this long.
pub const SAFE_SIDE: u32 = 2048;

/// Cuts a region into pieces with sides no longer than this.
pub fn tiles([x, y, width, height]: Region, side: u32) -> impl Iterator<Item = Region> {
    let spans = move |start: u32, length: u32| {
        (0..length).step_by(side as usize).map(move |at| (start + at, side.min(length - at)))
    };
    spans(y, height).flat_map(move |(y, rows)| spans(x, width).map(move |(x, columns)| [x, y, columns, rows]))
}

/// The matrix through which a shadow map is drawn.
pub struct Lens(Buffer, BindGroup);

impl Lens {
    pub fn new() -> Result<Self> {
        let buffer = Buffer::zeroed(BufferKind::UNIFORM, size_of::<Mat4>())?;
        BindGroup::new(&[(BindingKind::UNIFORM, buffer.handle())]).map(|group| Self(buffer, group))
    }

    /// Sets the matrix, and gives the group that holds it.
    pub fn aim(&self, clip_from_world: Mat4) -> Result<Handle> {
        self.0.write(0, &clip_from_world.to_cols_array()).map(|()| self.1.handle())
    }
}

pub struct Frame {
    pub uniforms: Vec<Vec4>,
    pub clip_from_world: Mat4,
}

impl Frame {
    pub const BYTES: usize = (2 * 4 + 16) * size_of::<Vec4>();

    pub fn new(render_scene: &RenderScene, shot: &Shot, region: Region, time: f32) -> Self {
        let (view, crop) = (&shot.view, crop(&shot.view, region));
        // With the eye at the origin, directions stay precise however far away the camera is. An orthographic view has
        // only one direction, so it shows the sky as a perspective one would.
        let height = if view.orthographic { 1.0 } else { view.height };
        let looking = View { eye: Vec3::ZERO, near: 1.0, far: 2.0, orthographic: false, height, ..*view };
        let direction_from_clip = (crop * looking.clip_from_world()).inverse();
        let Grid { axes: ((across, across_color), (along, along_color)), height: raised, color } =
            shot.grid.clone().unwrap_or_default();
        // An orthographic eye is no nearer to one thing than another, so the view's size stands in.
        let distance = if view.orthographic {
            view.height / 2.0
        } else {
            (view.eye - Vec3::Y * raised).dot(across.cross(along)).abs().max(shot.focus / 4.0)
        };

        let (clip_from_world, environment) =
            (crop * view.clip_from_world(), render_scene.environment().cloned().unwrap_or_default());
        let screen = vec2(crop.x_axis.x, crop.y_axis.y) * 2.0 / view.rect.size();
        let matrices = [clip_from_world, direction_from_clip];
        let mut uniforms = Vec::from_iter(matrices.iter().flat_map(|matrix| [0, 1, 2, 3].map(|at| matrix.col(at))));
        let ([x, y, width, height], [whole_width, whole_height]) =
            (region.map(|n| n as f32), view.pixels().map(|n| n as f32));
        uniforms.extend([
            view.eye.extend(shot.focus),
            view.forward.extend(f32::from(view.orthographic)),
            vec4(time, environment.sky_rotation / 360.0, view.pixels_per_point, distance),
            vec4(environment.ambient, environment.exposure, environment.bloom, environment.bloom_threshold)
                .max(Vec4::ZERO),
            environment.fog_color.to_linear().with_w(environment.fog_density),
            vec4(screen.x, screen.y, crop.w_axis.x, crop.w_axis.y),
            vec4(x / whole_width, y / whole_height, width / whole_width, height / whole_height),
            across.extend(raised),
            along.extend(0.0),
        ]);
        let background = environment.background.map_or(Color::TRANSPARENT, |color| color.with_alpha(1.0));
        let colors =
            [shot.sky, shot.ground, background, shot.outline.unwrap_or_default(), color, across_color, along_color];
        uniforms.extend(colors.map(|color| Vec4::from_array(color.into())));
        Self { uniforms, clip_from_world }
    }
}

/// Stretches a region of the picture over the whole target.
fn crop(view: &View, region: Region) -> Mat4 {
    let ([x, y, width, height], [whole_width, whole_height]) =
        (region.map(|n| n as f32), view.pixels().map(|n| n as f32));
    let shift = vec3((whole_width - 2.0 * x - width) / width, (2.0 * y + height - whole_height) / height, 0.0);
    Mat4::from_translation(shift) * Mat4::from_scale(vec3(whole_width / width, whole_height / height, 1.0))
}
