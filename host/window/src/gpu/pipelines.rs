//! Samplers, bind groups, pipelines and render passes.

use super::{Device, Resource, constants};
use mortise_plugin_api::gpu::{
    Binding, BindingKind, Compare, Draw, Format, GpuHandle, PassSpec, PipelineSpec, Raster, Wrap,
};
use mortise_value::{Result, bail};

/// Looks a handle up unless it is zero.
fn optional<T>(handle: GpuHandle, find: impl FnOnce(GpuHandle) -> Result<T>) -> Result<Option<T>> {
    (handle != GpuHandle(0)).then(|| find(handle)).transpose()
}

fn attachment(format: Format) -> Result<Option<wgpu::TextureFormat>> {
    (format != Format::NONE).then(|| constants::format(format)).transpose()
}

fn operations<T>(clear: Option<T>) -> wgpu::Operations<T> {
    wgpu::Operations { load: clear.map_or(wgpu::LoadOp::Load, wgpu::LoadOp::Clear), store: wgpu::StoreOp::Store }
}

impl Device {
    pub fn sampler(&self, linear: bool, [u, v]: [Wrap; 2], compare: Compare) -> Result<Resource> {
        let filter = if linear { wgpu::FilterMode::Linear } else { wgpu::FilterMode::Nearest };
        Ok(Resource::Sampler(self.state.device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u: constants::wrap(u)?,
            address_mode_v: constants::wrap(v)?,
            mag_filter: filter,
            min_filter: filter,
            mipmap_filter: if linear { wgpu::MipmapFilterMode::Linear } else { wgpu::MipmapFilterMode::Nearest },
            compare: Some(constants::compare(compare)?).filter(|_| compare != Compare::ALWAYS),
            ..Default::default()
        })))
    }

    /// wgpu takes layouts with equal entries for one, so groups and pipelines need not share theirs.
    fn group_layout(&self, kinds: impl Iterator<Item = BindingKind>) -> Result<wgpu::BindGroupLayout> {
        let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
        let entry = |(kind, binding)| {
            Ok(wgpu::BindGroupLayoutEntry { binding, visibility, ty: constants::binding(kind)?, count: None })
        };
        let entries = kinds.zip(0..).map(entry).collect::<Result<Vec<_>>>()?;
        Ok(self
            .state
            .device
            .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries }))
    }

    pub fn bind_group(&self, bindings: &[Binding]) -> Result<Resource> {
        let find = |Binding { kind, resource }: &Binding| match *kind {
            BindingKind::UNIFORM => self.find_buffer(*resource).map(Resource::Buffer),
            BindingKind::SAMPLER | BindingKind::COMPARISON_SAMPLER => {
                self.find_sampler(*resource).map(Resource::Sampler)
            }
            _ => self.find_texture(*resource).map(Resource::Texture),
        };
        let resources = bindings.iter().map(find).collect::<Result<Vec<_>>>()?;
        let entries = resources.iter().zip(0..).map(|(resource, binding)| {
            let resource = match resource {
                Resource::Buffer(buffer) => buffer.as_entire_binding(),
                Resource::Sampler(sampler) => wgpu::BindingResource::Sampler(sampler),
                Resource::Texture(view) => wgpu::BindingResource::TextureView(view),
                Resource::BindGroup(_) | Resource::Pipeline(_) => unreachable!("none was looked up"),
            };
            wgpu::BindGroupEntry { binding, resource }
        });
        let (layout, entries) =
            (&self.group_layout(bindings.iter().map(|binding| binding.kind))?, &entries.collect::<Vec<_>>());
        Ok(Resource::BindGroup(self.state.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout,
            entries,
        })))
    }

    pub fn pipeline(&self, spec: PipelineSpec<'_>) -> Result<Resource> {
        let device = &self.state.device;
        let source = wgpu::ShaderSource::Wgsl(spec.shader.as_str().into());
        let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let groups =
            spec.groups.iter().map(|kinds| self.group_layout(kinds.iter().copied())).collect::<Result<Vec<_>>>()?;
        let bind_group_layouts = &groups.iter().map(Some).collect::<Vec<_>>();
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts,
            immediate_size: 0,
        });

        let (mut packed, mut shader_location) = (Vec::new(), 0);
        for buffer in spec.buffers.iter() {
            let (mut attributes, mut offset) = (Vec::new(), 0);
            for attribute in buffer.attributes.iter() {
                let format = constants::attribute(*attribute)?;
                attributes.push(wgpu::VertexAttribute { format, offset, shader_location });
                (offset, shader_location) = (offset + format.size(), shader_location + 1);
            }
            packed.push((
                attributes,
                offset,
                if buffer.per_instance { wgpu::VertexStepMode::Instance } else { wgpu::VertexStepMode::Vertex },
            ));
        }
        let buffers = packed.iter().map(|(attributes, stride, step)| {
            Some(wgpu::VertexBufferLayout { array_stride: *stride, step_mode: *step, attributes })
        });

        let has = |flag| spec.raster.has(flag);
        let blend = has(Raster::BLEND).then_some(wgpu::BlendState::ALPHA_BLENDING);
        let targets: Vec<_> = attachment(spec.color)?
            .into_iter()
            .map(|format| Some(wgpu::ColorTargetState { blend, ..format.into() }))
            .collect();
        let depth_compare = Some(constants::compare(spec.compare)?);
        Ok(Resource::Pipeline(device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(&spec.vertex),
                compilation_options: Default::default(),
                buffers: &buffers.collect::<Vec<_>>(),
            },
            fragment: (!spec.fragment.is_empty()).then(|| wgpu::FragmentState {
                module,
                entry_point: Some(&spec.fragment),
                compilation_options: Default::default(),
                targets: &targets,
            }),
            primitive: wgpu::PrimitiveState {
                topology: if has(Raster::LINES) {
                    wgpu::PrimitiveTopology::LineList
                } else {
                    wgpu::PrimitiveTopology::TriangleList
                },
                front_face: if has(Raster::CLOCKWISE) { wgpu::FrontFace::Cw } else { wgpu::FrontFace::Ccw },
                cull_mode: has(Raster::CULL_BACK).then_some(wgpu::Face::Back),
                ..Default::default()
            },
            depth_stencil: attachment(spec.depth)?.map(|format| wgpu::DepthStencilState {
                format,
                depth_write_enabled: Some(has(Raster::WRITE_DEPTH)),
                depth_compare,
                stencil: Default::default(),
                bias: wgpu::DepthBiasState {
                    constant: spec.depth_bias[0] as i32,
                    slope_scale: spec.depth_bias[1],
                    clamp: 0.0,
                },
            }),
            multisample: wgpu::MultisampleState { count: spec.samples, ..Default::default() },
            multiview_mask: None,
            cache: None,
        })))
    }

    /// A draw that has no region covers the whole target.
    pub fn pass(&self, spec: PassSpec, draws: &[Draw], regions: &[[u32; 4]]) -> Result<()> {
        let target = |handle| optional(handle, |handle| self.find_texture(handle));
        let (color, resolve, depth) = (target(spec.color)?, target(spec.resolve)?, target(spec.depth)?);
        let [r, g, b, a] = spec.clear_color.map(f64::from);
        let ops = operations(spec.clear.then_some(wgpu::Color { r, g, b, a }));
        let colors = color.iter().map(|view| {
            Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: resolve.as_ref(), ops })
        });
        let depth_ops = Some(operations(spec.clear.then_some(spec.clear_depth)));

        let mut encoder = self.state.device.create_command_encoder(&wgpu::CommandEncoderDescriptor::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &colors.collect::<Vec<_>>(),
            depth_stencil_attachment: depth.as_ref().map(|view| wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops,
                stencil_ops: None,
            }),
            ..Default::default()
        });
        for (index, draw) in draws.iter().enumerate().filter(|(_, draw)| draw.count > 0 && draw.instances > 0) {
            if let Some(&[x, y, width, height]) = regions.get(index) {
                pass.set_viewport(x as f32, y as f32, width as f32, height as f32, 0.0, 1.0);
                pass.set_scissor_rect(x, y, width, height);
            }
            self.draw(&mut pass, draw)?;
        }
        drop(pass);
        let commands = encoder.finish();
        if !self.skips_passes.get() {
            self.state.queue.submit([commands]);
        }
        Ok(())
    }

    fn draw(&self, pass: &mut wgpu::RenderPass<'_>, draw: &Draw) -> Result<()> {
        // wgpu panics on an empty slice, where it reports every other mistake.
        let buffer = |handle, offset: u64| match optional(handle, |handle| self.find_buffer(handle))? {
            Some(buffer) if offset >= buffer.size() => {
                bail!("a draw starts at byte {offset} of a buffer of {}", buffer.size())
            }
            found => Ok(found),
        };
        self.draws.set(self.draws.get() + 1);
        pass.set_pipeline(&self.find_pipeline(draw.pipeline)?);
        for (handle, slot) in draw.groups.into_iter().zip(0..) {
            if let Some(group) = optional(handle, |handle| self.find_bind_group(handle))? {
                pass.set_bind_group(slot, &group, &[]);
            }
        }
        for ((handle, offset), slot) in draw.buffers.into_iter().zip(draw.offsets).zip(0..) {
            if let Some(buffer) = buffer(handle, offset)? {
                pass.set_vertex_buffer(slot, buffer.slice(offset..));
            }
        }
        let range = draw.first..draw.first.saturating_add(draw.count);
        match buffer(draw.indices, 0)? {
            Some(indices) => {
                pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
                pass.draw_indexed(range, 0, 0..draw.instances);
            }
            None => pass.draw(range, 0..draw.instances),
        }
        Ok(())
    }
}
