//! The graphics adapter, and what plugins have made on it. It is opened only when something draws.

pub(crate) mod adapters;
mod constants;
mod pipelines;
mod table;
mod transfers;

pub(crate) use table::TABLE;

use egui_wgpu::RenderState;
use mortise_core::Editor;
use mortise_files::crash;
use mortise_plugin_api::gpu::GpuHandle;
use mortise_value::{Error, Result, failure};
use slotmap::{DefaultKey, Key, KeyData, SlotMap};
use std::cell::{Cell, OnceCell, RefCell};
use std::sync::{Arc, OnceLock};

/// The editor's graphics device, which is opened at the first call.
pub fn device(editor: &Editor) -> Result<&Device> {
    editor.screen::<Gpu>().ok_or_else(|| failure!("this editor cannot draw"))?.device()
}

/// Opens a device that needs no window.
fn open(wgpu_setup: egui_wgpu::WgpuSetup) -> Result<RenderState, egui_wgpu::WgpuError> {
    let configuration = egui_wgpu::WgpuConfiguration { wgpu_setup, ..Default::default() };
    let instance = pollster::block_on(configuration.wgpu_setup.new_instance());
    pollster::block_on(RenderState::create(&configuration, &instance, None, egui_wgpu::RendererOptions::default()))
}

/// An editor that is to draw is set up with one of these as its screen.
#[derive(Default)]
pub struct Gpu(OnceCell<Result<Device>>);

impl Gpu {
    /// One that shares the window's adapter.
    pub fn sharing(state: RenderState) -> Self {
        Self(Ok(Device::new(state)).into())
    }

    fn device(&self) -> Result<&Device> {
        let open_any = || {
            let attempts = adapters::Attempts::default();
            loop {
                match open(attempts.next_setup()) {
                    Ok(state) => return Ok(Device::new(state)),
                    Err(error) => attempts.note_failure(&error)?,
                }
            }
        };
        self.0.get_or_init(open_any).as_ref().map_err(Error::clone)
    }

    fn opened(&self) -> Option<&Device> {
        self.0.get()?.as_ref().ok()
    }

    /// Frees all that one version of a plugin made.
    pub(crate) fn revoke(&self, owner: u64) {
        let Some(device) = self.opened() else { return };
        let owned: Vec<DefaultKey> =
            device.resources.borrow().iter().filter(|(_, held)| held.owner == owner).map(|(key, _)| key).collect();
        owned.into_iter().for_each(|key| device.release(GpuHandle(key.data().as_ffi())));
    }

    /// Lets go of released textures, now that the frame that may have shown them is drawn.
    pub(crate) fn begin_frame(&self) {
        if let Some(device) = self.opened() {
            device.retired.take().iter().for_each(|shown| device.state.renderer.write().free_texture(shown));
        }
    }
}

#[derive(Clone)]
pub enum Resource {
    Buffer(wgpu::Buffer),
    Texture(wgpu::TextureView),
    Sampler(wgpu::Sampler),
    BindGroup(wgpu::BindGroup),
    Pipeline(wgpu::RenderPipeline),
}

struct Held {
    owner: u64,
    resource: Resource,
    /// How the UI knows a texture that it has shown.
    shown: Option<egui::TextureId>,
}

pub struct Device {
    pub state: RenderState,
    /// Why the device has been lost, as when its driver was reset.
    loss: Arc<OnceLock<String>>,
    resources: RefCell<SlotMap<DefaultKey, Held>>,
    retired: RefCell<Vec<egui::TextureId>>,
    /// For benchmarks: passes are recorded and checked, but never run.
    pub skips_passes: Cell<bool>,
    /// How many draw calls plugins have made, and how many bytes they have sent to buffers.
    pub draws: Cell<u64>,
    pub bytes_sent: Cell<u64>,
}

macro_rules! lookups {
    ($($function:ident: $variant:ident($ty:ty), $what:literal;)*) => {$(
        fn $function(&self, handle: GpuHandle) -> Result<$ty> {
            match self.resources.borrow().get(KeyData::from_ffi(handle.0).into()).map(|held| &held.resource) {
                Some(Resource::$variant(found)) => Ok(found.clone()),
                _ => Err(failure!(concat!("that handle is not a live ", $what))),
            }
        }
    )*};
}

impl Device {
    fn new(state: RenderState) -> Self {
        let (resources, retired, skips_passes, draws, bytes_sent) = Default::default();
        let loss = Arc::<OnceLock<String>>::default();
        let noted = loss.clone();
        state.device.set_device_lost_callback(move |_, message| {
            // Every plugin's textures and buffers have gone too. A window gets them back by starting again.
            let event = format!("lost its graphics device ({})", noted.get_or_init(|| message).trim());
            crash::give_up(event);
        });
        Self { state, loss, resources, retired, skips_passes, draws, bytes_sent }
    }

    lookups! {
        find_buffer: Buffer(wgpu::Buffer), "buffer";
        find_texture: Texture(wgpu::TextureView), "texture";
        find_sampler: Sampler(wgpu::Sampler), "sampler";
        find_bind_group: BindGroup(wgpu::BindGroup), "bind group";
        find_pipeline: Pipeline(wgpu::RenderPipeline), "pipeline";
    }

    /// Runs `work`, and fails with any error that the adapter finds in it.
    pub fn checked<T>(&self, work: impl FnOnce(&Self) -> Result<T>) -> Result<T> {
        self.check_not_lost()?;
        let filters = [wgpu::ErrorFilter::Internal, wgpu::ErrorFilter::OutOfMemory, wgpu::ErrorFilter::Validation];
        let scopes = filters.map(|filter| self.state.device.push_error_scope(filter));
        let outcome = work(self);
        let errors: Vec<wgpu::Error> =
            scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
        self.check_not_lost()?;
        errors.first().map_or(outcome, |error| Err(Error::new(error.to_string().trim_end())))
    }

    pub(crate) fn check_not_lost(&self) -> Result<()> {
        self.loss.get().map_or(Ok(()), |cause| Err(failure!("the graphics device was lost: {cause}")))
    }

    pub fn keep(&self, owner: u64, resource: Resource) -> GpuHandle {
        GpuHandle(self.resources.borrow_mut().insert(Held { owner, resource, shown: None }).data().as_ffi())
    }

    pub fn release(&self, handle: GpuHandle) {
        let held = self.resources.borrow_mut().remove(KeyData::from_ffi(handle.0).into());
        self.retired.borrow_mut().extend(held.and_then(|held| held.shown));
    }

    /// A texture as the UI can show it.
    pub fn shown(&self, handle: GpuHandle) -> Result<egui::TextureId> {
        let view = self.find_texture(handle)?;
        if view.texture().format() != wgpu::TextureFormat::Rgba8Unorm || view.texture().sample_count() != 1 {
            return Err(failure!("only an RGBA8 texture with one sample can be shown"));
        }
        let register =
            || self.state.renderer.write().register_native_texture(&self.state.device, &view, wgpu::FilterMode::Linear);
        Ok(*self.resources.borrow_mut()[KeyData::from_ffi(handle.0).into()].shown.get_or_insert_with(register))
    }
}
