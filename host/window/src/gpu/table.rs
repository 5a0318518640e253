//! The `gpu` table.

use super::{Device, Resource, device};
use mortise_core::tables::{attempt, status};
use mortise_plugin_api::gpu::{
    Binding, BufferKind, Compare, Draw, GpuHandle, GpuTable, PassSpec, PipelineSpec, TextureSpec, Wrap,
};
use mortise_plugin_api::{RSlice, Sink, Status};
use mortise_value::{Result, bail};

pub const TABLE: GpuTable = GpuTable {
    buffer,
    write_buffer,
    texture,
    write_texture,
    read_texture,
    sampler,
    bind_group,
    pipeline,
    pass,
    release,
    pass_in_regions,
};

fn with_device(work: impl FnOnce(&Device) -> Result<()>) -> Status {
    status(|editor| device(editor)?.checked(work))
}

fn create(out: &mut GpuHandle, make: impl FnOnce(&Device) -> Result<Resource>) -> Status {
    status(|editor| {
        let device = device(editor)?;
        *out = device.keep(editor.calls.caller().map_or(0, |owner| owner.serial), device.checked(make)?);
        Ok(())
    })
}

extern "C" fn buffer(kind: BufferKind, size: u64, out: &mut GpuHandle) -> Status {
    create(out, |device| device.buffer(kind, size))
}

extern "C" fn write_buffer(buffer: GpuHandle, offset: u64, bytes: RSlice<'_, u8>) -> Status {
    with_device(|device| device.write_buffer(buffer, offset, &bytes))
}

extern "C" fn texture(spec: TextureSpec, out: &mut GpuHandle) -> Status {
    create(out, |device| device.texture(spec))
}

extern "C" fn write_texture(texture: GpuHandle, level: u32, &region: &[u32; 4], bytes: RSlice<'_, u8>) -> Status {
    with_device(|device| device.write_texture(texture, level, region, &bytes))
}

extern "C" fn read_texture(texture: GpuHandle, &region: &[u32; 4], mut out: Sink<'_, u8>) -> Status {
    with_device(|device| device.read_texture(texture, region, |row| out.write(row)))
}

extern "C" fn sampler(linear: bool, &wrap: &[Wrap; 2], compare: Compare, out: &mut GpuHandle) -> Status {
    create(out, |device| device.sampler(linear, wrap, compare))
}

extern "C" fn bind_group(bindings: RSlice<'_, Binding>, out: &mut GpuHandle) -> Status {
    create(out, |device| device.bind_group(&bindings))
}

extern "C" fn pipeline(spec: PipelineSpec<'_>, out: &mut GpuHandle) -> Status {
    create(out, |device| device.pipeline(spec))
}

extern "C" fn pass(spec: PassSpec, draws: RSlice<'_, Draw>) -> Status {
    with_device(|device| device.pass(spec, &draws, &[]))
}

extern "C" fn pass_in_regions(spec: PassSpec, draws: RSlice<'_, Draw>, regions: RSlice<'_, [u32; 4]>) -> Status {
    with_device(|device| match (draws.len(), regions.len()) {
        (count, given) if count != given => bail!("there are {count} draws but {given} regions"),
        _ => device.pass(spec, &draws, &regions),
    })
}

extern "C" fn release(handle: GpuHandle) {
    attempt(|editor| device(editor).map(|device| device.release(handle)));
}
