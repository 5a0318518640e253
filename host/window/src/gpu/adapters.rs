//! Chooses a graphics adapter, and says what the editor asks of it. If one refuses, the next is tried.

use egui_wgpu::{WgpuError, WgpuSetup, WgpuSetupCreateNew};
use mortise_value::{Error, failure};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use wgpu::{Adapter, AdapterInfo, DeviceType, Limits};

const NO_ADAPTER: &str = "no graphics adapter was found: install a Vulkan or OpenGL driver (on Debian, mesa-vulkan-drivers draws in software)";

/// The adapters that have been tried so far, each with the reason why it did not work. The last may have none yet.
#[derive(Clone, Default)]
pub struct Attempts(Arc<Mutex<Vec<Attempt>>>);

/// An adapter, and why it failed.
type Attempt = (AdapterInfo, Option<String>);

impl Attempts {
    fn lock(&self) -> MutexGuard<'_, Vec<(AdapterInfo, Option<String>)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A setup that opens the best adapter which has not been tried yet.
    pub fn next_setup(&self) -> WgpuSetup {
        let (mut setup, attempts) = (WgpuSetupCreateNew::without_display_handle(), self.clone());
        // Nothing draws indirectly, and the checker for that cannot be built on OpenGL 3.3.
        setup.instance_descriptor.flags.remove(wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL);
        let saves_power = setup.power_preference == wgpu::PowerPreference::LowPower;
        setup.native_adapter_selector = Some(Arc::new(move |adapters, surface| {
            let mut tried = attempts.lock();
            let is_new = |adapter: &&Adapter| tried.iter().all(|(info, _)| *info != adapter.get_info());
            let fits = |adapter: &&Adapter| surface.is_none_or(|surface| adapter.is_surface_supported(surface));
            let best = adapters.iter().filter(is_new).filter(fits).min_by_key(|it| rank(it, saves_power)).ok_or("")?;
            tried.push((best.get_info(), None));
            Ok(best.clone())
        }));
        setup.device_descriptor = Arc::new(|adapter| wgpu::DeviceDescriptor {
            required_limits: limits(&adapter.limits()),
            ..Default::default()
        });
        WgpuSetup::CreateNew(setup)
    }

    /// Notes why the last setup failed. If there is no other adapter to try, it fails with every reason.
    pub fn note_failure(&self, error: &WgpuError) -> Result<(), Error> {
        let mut tried = self.lock();
        if let Some((_, reason @ None)) = tried.last_mut() {
            *reason = Some(error.to_string());
            return Ok(());
        }
        let line = |(info, reason): &(AdapterInfo, Option<String>)| {
            format!("\n  {} ({}): {}", info.name, info.backend, reason.as_deref().unwrap_or_default().trim())
        };
        Err(match error {
            _ if !tried.is_empty() => {
                failure!("no graphics adapter works:{}", String::from_iter(tried.iter().map(line)))
            }
            WgpuError::CustomNativeAdapterSelectionError(_) => Error::new(NO_ADAPTER),
            _ => failure!("{NO_ADAPTER}\n  the cause: {error}"),
        })
    }
}

/// The better an adapter, the lower its rank.
fn rank(adapter: &Adapter, saves_power: bool) -> u8 {
    match adapter.get_info().device_type {
        DeviceType::DiscreteGpu => u8::from(saves_power),
        DeviceType::IntegratedGpu => u8::from(!saves_power),
        DeviceType::Other => 2,
        DeviceType::VirtualGpu => 3,
        DeviceType::Cpu => 4,
    }
}

/// The editor needs no more than WebGL 2 has. Where plugins can make use of more, it takes what the adapter offers.
fn limits(offered: &Limits) -> Limits {
    let usual = Limits::default().or_worse_values_from(offered);
    let limits = Limits {
        max_buffer_size: offered.max_buffer_size,
        max_uniform_buffer_binding_size: usual.max_uniform_buffer_binding_size,
        max_uniform_buffers_per_shader_stage: usual.max_uniform_buffers_per_shader_stage,
        max_vertex_buffer_array_stride: usual.max_vertex_buffer_array_stride,
        max_inter_stage_shader_variables: usual.max_inter_stage_shader_variables,
        ..Limits::downlevel_webgl2_defaults().or_worse_values_from(offered)
    };
    limits.using_resolution(offered.clone())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_adapter_is_asked_for_no_more_than_it_has_and_a_large_one_for_its_largest_texture() {
        let raspberry_pi =
            Limits { max_color_attachments: 4, max_texture_dimension_2d: 4096, ..Limits::downlevel_defaults() };
        for offered in [
            raspberry_pi,
            Limits::downlevel_webgl2_defaults(),
            Limits { max_texture_dimension_2d: 32768, ..Limits::default() },
        ] {
            let asked = limits(&offered);
            assert!(asked.check_limits(&offered));
            assert_eq!(asked.max_texture_dimension_2d, offered.max_texture_dimension_2d);
        }
    }

    #[test]
    fn every_adapter_is_tried_once_and_the_error_has_each_cause() {
        let attempts = Attempts::default();
        let error = loop {
            let WgpuSetup::CreateNew(mut setup) = attempts.next_setup() else { unreachable!() };
            let required_limits = Limits { max_bind_groups: 999, ..Limits::downlevel_webgl2_defaults() };
            let greedy = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
            setup.device_descriptor = Arc::new(move |_| greedy.clone());
            if let Err(error) = attempts.note_failure(&crate::gpu::open(setup.into()).err().unwrap()) {
                break error.to_string();
            }
        };
        let count = attempts.lock().len();
        assert!(count > 0 && error.starts_with("no graphics adapter works"), "{error}");
        assert_eq!(error.matches("max_bind_groups").count(), count, "{error}");
    }
}
