//! A glTF file's binary data: its buffers, the views of them, and the accessors' numbers.

use super::json::Json;
use super::meshopt;
use crate::accessor_type;
use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use mortise_sdk::prelude::*;
use percent_encoding::percent_decode_str;
use std::borrow::Cow;
use std::cell::OnceCell;

/// What a URI holds or names.
pub enum Source {
    Data(Vec<u8>),
    File(String),
}

impl Source {
    pub fn of(uri: &Json, import: &Import) -> Result<Self> {
        const BASE64: GeneralPurpose = GeneralPurpose::new(
            &base64::alphabet::STANDARD,
            GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
        );
        let text = uri.text().ok_or_else(|| uri.error("is missing"))?;
        if let Some((kind, data)) = after_scheme(text, "data:").and_then(|rest| rest.split_once(',')) {
            let data: Cow<[u8]> = percent_decode_str(data).into();
            if !kind.to_ascii_lowercase().ends_with(";base64") {
                return Ok(Self::Data(data.into()));
            }
            return BASE64.decode(data).map(Self::Data).map_err(|error| uri.error(format_args!("is corrupt: {error}")));
        }
        // Some exporters do not encode names, so a percent sign may be just that.
        let name = percent_decode_str(after_scheme(text, "file://").unwrap_or(text)).decode_utf8_lossy();
        let literal = import.find(&name).is_none() && import.find(text).is_some();
        Ok(Self::File(if literal { text.into() } else { name.into() }))
    }
}

/// A scheme may be in any letter case.
fn after_scheme<'a>(uri: &'a str, scheme: &str) -> Option<&'a str> {
    uri.split_at_checked(scheme.len()).filter(|(start, _)| start.eq_ignore_ascii_case(scheme)).map(|(_, rest)| rest)
}

pub struct Buffers<'a> {
    /// Each buffer, or why it cannot be read. That matters only if something we import lies in it.
    buffers: Vec<Result<Cow<'a, [u8]>>>,
    /// For each view that is compressed, its bytes once they have been asked for.
    unpacked: Vec<OnceCell<Result<Vec<u8>>>>,
}

impl<'a> Buffers<'a> {
    pub fn load(root: &Json, chunk: Option<&'a [u8]>, import: &mut Import) -> Result<Self> {
        let load = |buffer: Json| match (buffer.get("uri"), chunk) {
            _ if meshopt::extension(&buffer).is_some_and(|extension| extension.get("fallback").is_true()) => {
                Err(buffer.error("is only for readers without meshopt, but a plain view lies in it"))
            }
            (uri, Some(chunk)) if !uri.is_present() && buffer.index == 0 => Ok(chunk.into()),
            (uri, _) => match Source::of(&uri, import)? {
                Source::Data(bytes) => Ok(bytes.into()),
                Source::File(name) => Ok(import.read(&name)?.into()),
            },
        };
        let buffers = root.get("buffers").items()?.into_iter().map(load).collect();
        Ok(Self { buffers, unpacked: vec![OnceCell::new(); root.get("bufferViews").items()?.len()] })
    }

    pub fn view(&self, view: &Json) -> Result<&[u8]> {
        let Some(packed) = meshopt::extension(view) else { return self.range(view) };
        let unpacked = self.unpacked[view.index].get_or_init(|| meshopt::unpack(&packed, self.range(&packed)?));
        unpacked.as_deref().map_err(Error::clone)
    }

    /// The bytes at the `buffer`, `byteOffset` and `byteLength` of `view`.
    fn range(&self, view: &Json) -> Result<&[u8]> {
        let buffer = self.buffers[view.get("buffer").follow("buffers")?.index].as_ref().map_err(Error::clone)?;
        let start = view.get("byteOffset").whole_or(0)?;
        let end = start + view.get("byteLength").whole()?;
        let beyond =
            || view.error(format_args!("is out of range: it needs {end} bytes of a buffer of {}", buffer.len()));
        buffer.get(start..end).ok_or_else(beyond)
    }

    /// The elements of the accessor that `index` names. One with too few components takes the rest from `fill`.
    pub fn vectors<const N: usize>(&self, index: &Json, fill: [f32; N]) -> Result<Vec<[f32; N]>> {
        let (accessor, width) = (index.follow("accessors")?, vector_width(index, N)?);
        let (kind, normalized) = (Scalar::of(&accessor)?, accessor.get("normalized").is_true());
        self.elements(&accessor, kind.size() * width, |bytes| {
            let mut element = fill;
            for (number, bytes) in element.iter_mut().zip(bytes.chunks_exact(kind.size())) {
                *number = kind.number(bytes, normalized);
            }
            element
        })
    }

    /// All the numbers of an accessor whose elements have `N` each.
    pub fn numbers<const N: usize>(&self, index: &Json) -> Result<Vec<f32>> {
        if vector_width(index, N)? != N {
            return Err(index.error(format_args!("needs an accessor of type {}", accessor_type(N))));
        }
        Ok(self.vectors(index, [0.0; N])?.into_flattened())
    }

    pub fn indices(&self, index: &Json) -> Result<Vec<u32>> {
        let accessor = index.follow("accessors")?;
        let kind = Scalar::of(&accessor)?;
        if kind == Scalar::Float || accessor.get("type").text() != Some("SCALAR") {
            return Err(index.error("needs an accessor of single whole numbers"));
        }
        self.elements(&accessor, kind.size(), unsigned)
    }

    fn elements<T>(&self, accessor: &Json, size: usize, read: impl Fn(&[u8]) -> T) -> Result<Vec<T>> {
        /// An accessor with no view costs the file nothing, however much memory it asks for.
        const MOST_ZEROS: usize = 1 << 24;
        let count = accessor.get("count").whole()?;
        let mut elements: Vec<T> = if accessor.get("bufferView").is_present() {
            self.run(accessor, count, size)?.map(&read).collect()
        } else if count <= MOST_ZEROS {
            (0..count).map(|_| read(&[0; 64][..size])).collect()
        } else {
            return Err(accessor.error(format_args!("has {count} elements and no data")));
        };
        if let Some(sparse) = accessor.get("sparse").present() {
            let (changed, indices) = (sparse.get("count").whole()?, sparse.get("indices"));
            let places = self.run(&indices, changed, Scalar::of(&indices)?.size())?.map(unsigned);
            for (place, bytes) in places.zip(self.run(&sparse.get("values"), changed, size)?) {
                let beyond = || indices.error(format_args!("is out of range: it names element {place} of {count}"));
                *elements.get_mut(place as usize).ok_or_else(beyond)? = read(bytes);
            }
        }
        Ok(elements)
    }

    /// The bytes of each element at the `bufferView` and `byteOffset` of `owner`.
    fn run<'s>(&'s self, owner: &Json, count: usize, size: usize) -> Result<impl Iterator<Item = &'s [u8]> + use<'s>> {
        let view = owner.get("bufferView").follow("bufferViews")?;
        let (bytes, start) = (self.view(&view)?, owner.get("byteOffset").whole_or(0)?);
        let stride = view.get("byteStride").whole_or(0)?.max(size);
        let end = count.checked_sub(1).map_or(0, |last| start + last * stride + size);
        if end > bytes.len() {
            return Err(owner.error(format_args!("is out of range: it needs {end} bytes of a view of {}", bytes.len())));
        }
        Ok((0..count).map(move |element| &bytes[start + element * stride..][..size]))
    }
}

/// How many numbers each element has in the accessor that `index` names. Three can stand for four, as in a colour.
pub fn vector_width(index: &Json, wanted: usize) -> Result<usize> {
    match index.follow("accessors")?.get("type").text() {
        Some(kind) if kind == accessor_type(wanted) => Ok(wanted),
        Some("VEC3") if wanted == 4 => Ok(3),
        _ => Err(index.error(format_args!("needs an accessor of type {}", accessor_type(wanted)))),
    }
}

fn unsigned(bytes: &[u8]) -> u32 {
    match *bytes {
        [a, b, c, d] => u32::from_le_bytes([a, b, c, d]),
        [a, b] => u16::from_le_bytes([a, b]).into(),
        _ => bytes[0].into(),
    }
}

/// An accessor's `componentType`.
#[derive(Clone, Copy, PartialEq)]
pub enum Scalar {
    Byte,
    UnsignedByte,
    Short,
    UnsignedShort,
    UnsignedInt,
    Float,
}

impl Scalar {
    pub fn of(owner: &Json) -> Result<Self> {
        let code = owner.get("componentType");
        Ok(match code.whole()? {
            5120 => Self::Byte,
            5121 => Self::UnsignedByte,
            5122 => Self::Short,
            5123 => Self::UnsignedShort,
            5125 => Self::UnsignedInt,
            5126 => Self::Float,
            other => return Err(code.error(format_args!("is {other}, which is not a type of number"))),
        })
    }

    fn size(self) -> usize {
        match self {
            Self::Byte | Self::UnsignedByte => 1,
            Self::Short | Self::UnsignedShort => 2,
            Self::UnsignedInt | Self::Float => 4,
        }
    }

    fn number(self, bytes: &[u8], normalized: bool) -> f32 {
        let bits = unsigned(bytes);
        let number = match self {
            Self::Float => f32::from_bits(bits),
            Self::Byte => f32::from(bits as i8),
            Self::Short => f32::from(bits as i16),
            Self::UnsignedByte | Self::UnsignedShort | Self::UnsignedInt => bits as f32,
        };
        if normalized { self.normalize(number) } else { number }
    }

    /// Brings a whole number of this type into the range from -1 or 0 to 1.
    pub fn normalize(self, number: f32) -> f32 {
        let most = match self {
            Self::Float => return number,
            Self::Byte => 127.0,
            Self::UnsignedByte => 255.0,
            Self::Short => 32767.0,
            Self::UnsignedShort => 65535.0,
            Self::UnsignedInt => u32::MAX as f32,
        };
        (number / most).max(-1.0)
    }
}
