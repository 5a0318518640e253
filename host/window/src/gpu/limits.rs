//! What the editor asks of a graphics adapter.

use egui_wgpu::{WgpuSetup, WgpuSetupCreateNew};
use std::sync::Arc;

/// egui's choices, but with the adapter's own largest buffer and texture. egui would refuse a mesh of over 256 MiB
/// on any adapter, and any adapter whose textures end below 8192 pixels.
pub fn setup() -> WgpuSetup {
    let mut setup = WgpuSetupCreateNew::without_display_handle();
    let usual = setup.device_descriptor.clone();
    setup.device_descriptor = Arc::new(move |adapter| {
        let (mut device, most) = (usual(adapter), adapter.limits());
        device.required_limits.max_buffer_size = most.max_buffer_size;
        device.required_limits = device.required_limits.using_resolution(most);
        device
    });
    WgpuSetup::CreateNew(setup)
}
