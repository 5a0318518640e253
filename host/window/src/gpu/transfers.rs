//! Buffers and textures: making, filling and reading them.

use super::{Device, Resource, constants};
use mortise_plugin_api::gpu::{BufferKind, GpuHandle, TextureSpec};
use mortise_value::{Result, failure};
use wgpu::{BufferUsages, TextureUsages};

/// The most bytes of a texture that wait to be sent at any time.
const MAX_STAGED: usize = 64 << 20;

fn extent([width, height]: [u32; 2]) -> wgpu::Extent3d {
    wgpu::Extent3d { width, height, depth_or_array_layers: 1 }
}

/// Where a region begins, its size, and the bytes in one of its rows.
fn region(
    texture: &wgpu::Texture,
    mip_level: u32,
    [x, y, width, height]: [u32; 4],
) -> (wgpu::TexelCopyTextureInfo<'_>, wgpu::Extent3d, u32) {
    let origin =
        wgpu::TexelCopyTextureInfo { mip_level, origin: wgpu::Origin3d { x, y, z: 0 }, ..texture.as_image_copy() };
    (origin, extent([width, height]), width.saturating_mul(texture.format().block_copy_size(None).unwrap_or(4)))
}

fn rows(bytes_per_row: u32) -> wgpu::TexelCopyBufferLayout {
    wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(bytes_per_row), rows_per_image: None }
}

impl Device {
    fn plain_buffer(&self, usage: BufferUsages, size: u64) -> wgpu::Buffer {
        let usage = usage | BufferUsages::COPY_DST;
        self.state.device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
    }

    pub fn buffer(&self, kind: BufferKind, size: u64) -> Result<Resource> {
        Ok(Resource::Buffer(self.plain_buffer(constants::usage(kind)?, size)))
    }

    pub fn write_buffer(&self, buffer: GpuHandle, offset: u64, bytes: &[u8]) -> Result<()> {
        self.bytes_sent.set(self.bytes_sent.get() + bytes.len() as u64);
        self.find_buffer(buffer).map(|buffer| self.state.queue.write_buffer(&buffer, offset, bytes))
    }

    pub fn texture(&self, spec: TextureSpec) -> Result<Resource> {
        let format = constants::format(spec.format)?;
        let mut usage = TextureUsages::empty();
        usage.set(TextureUsages::RENDER_ATTACHMENT, spec.levels == 1);
        usage.set(TextureUsages::TEXTURE_BINDING, spec.samples == 1);
        usage.set(TextureUsages::COPY_SRC | TextureUsages::COPY_DST, spec.samples == 1 && !format.has_depth_aspect());
        let texture = self.state.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: extent(spec.size),
            mip_level_count: spec.levels,
            sample_count: spec.samples,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage,
            view_formats: &[],
        });
        Ok(Resource::Texture(texture.create_view(&wgpu::TextureViewDescriptor::default())))
    }

    pub fn write_texture(&self, texture: GpuHandle, level: u32, area: [u32; 4], bytes: &[u8]) -> Result<()> {
        let view = self.find_texture(texture)?;
        let (origin, size, row) = region(view.texture(), level, area);
        if bytes.len() <= MAX_STAGED || bytes.len() as u64 != u64::from(row) * u64::from(size.height) {
            self.state.queue.write_texture(origin, bytes, rows(row), size);
            return Ok(());
        }
        // The adapter copies what it is given before it takes it in, so a large picture goes in strips.
        let rows_at_once = (MAX_STAGED / row as usize).max(1);
        for (index, strip) in bytes.chunks(rows_at_once * row as usize).enumerate() {
            let [top, height] = [index * rows_at_once, strip.len() / row as usize].map(|count| count as u32);
            let (origin, size, _) =
                region(view.texture(), level, [area[0], area[1].saturating_add(top), area[2], height]);
            self.state.queue.write_texture(origin, strip, rows(row), size);
            self.finish_uploads()?;
        }
        Ok(())
    }

    /// Waits until the adapter has taken in all that was written to it.
    pub fn finish_uploads(&self) -> Result<()> {
        self.state.queue.submit([]);
        Ok(self.state.device.poll(wgpu::PollType::wait_indefinitely()).map(drop)?)
    }

    pub fn read_texture(&self, texture: GpuHandle, area: [u32; 4], mut each_row: impl FnMut(&[u8])) -> Result<()> {
        let view = self.find_texture(texture)?;
        let (origin, size, row) = region(view.texture(), 0, area);
        let padded =
            row.checked_next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT).filter(|_| row > 0 && size.height > 0);
        let padded = padded.ok_or_else(|| failure!("the region {area:?} is empty or too large"))?;
        let buffer = self.checked(|_| {
            let buffer = self.plain_buffer(BufferUsages::MAP_READ, u64::from(padded) * u64::from(size.height));
            let mut encoder = self.state.device.create_command_encoder(&wgpu::CommandEncoderDescriptor::default());
            encoder.copy_texture_to_buffer(
                origin,
                wgpu::TexelCopyBufferInfo { buffer: &buffer, layout: rows(padded) },
                size,
            );
            self.state.queue.submit([encoder.finish()]);
            Ok(buffer)
        })?;
        // A failure to map shows when the range is asked for.
        buffer.map_async(wgpu::MapMode::Read, .., |_| {});
        self.state.device.poll(wgpu::PollType::wait_indefinitely())?;
        buffer.get_mapped_range(..)?.chunks(padded as usize).for_each(|bytes| each_row(&bytes[..row as usize]));
        Ok(())
    }
}
