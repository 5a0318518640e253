//! The interface's integer constants as wgpu's types. One that this host does not know is an error.

use mortise_plugin_api::gpu::{Attribute, BindingKind, BufferKind, Compare, Format, Wrap};
use mortise_value::{Result, bail};
use wgpu::{
    AddressMode, BindingType, BufferUsages, CompareFunction, SamplerBindingType, TextureFormat, TextureSampleType,
    VertexFormat,
};

macro_rules! translations {
    ($($function:ident: $from:ident -> $to:ty { $($constant:ident => $value:expr,)* })*) => {$(
        pub fn $function(constant: $from) -> Result<$to> {
            match constant {
                $($from::$constant => Ok($value),)*
                other => bail!("{other:?} cannot be used here"),
            }
        }
    )*};
}

fn texture(sample_type: TextureSampleType) -> BindingType {
    BindingType::Texture { sample_type, view_dimension: wgpu::TextureViewDimension::D2, multisampled: false }
}

translations! {
    usage: BufferKind -> BufferUsages {
        VERTEX => BufferUsages::VERTEX,
        INDEX => BufferUsages::INDEX,
        UNIFORM => BufferUsages::UNIFORM,
    }
    format: Format -> TextureFormat {
        RGBA8 => TextureFormat::Rgba8Unorm,
        RGBA8_SRGB => TextureFormat::Rgba8UnormSrgb,
        RGBA16_FLOAT => TextureFormat::Rgba16Float,
        R8 => TextureFormat::R8Unorm,
        R32_UINT => TextureFormat::R32Uint,
        DEPTH32 => TextureFormat::Depth32Float,
    }
    binding: BindingKind -> BindingType {
        UNIFORM => BindingType::Buffer { ty: wgpu::BufferBindingType::Uniform, has_dynamic_offset: false, min_binding_size: None },
        TEXTURE => texture(TextureSampleType::Float { filterable: true }),
        UINT_TEXTURE => texture(TextureSampleType::Uint),
        DEPTH_TEXTURE => texture(TextureSampleType::Depth),
        SAMPLER => BindingType::Sampler(SamplerBindingType::Filtering),
        COMPARISON_SAMPLER => BindingType::Sampler(SamplerBindingType::Comparison),
    }
    wrap: Wrap -> AddressMode {
        CLAMP => AddressMode::ClampToEdge,
        REPEAT => AddressMode::Repeat,
        MIRROR => AddressMode::MirrorRepeat,
    }
    compare: Compare -> CompareFunction {
        ALWAYS => CompareFunction::Always,
        LESS_EQUAL => CompareFunction::LessEqual,
        GREATER_EQUAL => CompareFunction::GreaterEqual,
    }
    attribute: Attribute -> VertexFormat {
        F32 => VertexFormat::Float32,
        VEC2 => VertexFormat::Float32x2,
        VEC3 => VertexFormat::Float32x3,
        VEC4 => VertexFormat::Float32x4,
        U32 => VertexFormat::Uint32,
        UNORM8X4 => VertexFormat::Unorm8x4,
    }
}
