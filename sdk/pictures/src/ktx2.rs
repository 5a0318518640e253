//! Decodes the largest level of a KTX2 file that holds a Basis Universal texture.

use basisu::{DecodeFlags, TargetFormat, Transcoder};
use mortise_sdk::glam::Vec3;
use mortise_sdk::spatial::Image;
use mortise_sdk::{Result, bail, failure};

const SIGNATURE: &[u8] = b"\xabKTX 20\xbb\r\n\x1a\n";

/// The little-endian number of `N` bytes at an offset in the header.
fn number<const N: usize>(file: &[u8], at: usize) -> Option<u64> {
    Some(file.get(at..at + N)?.iter().rev().fold(0, |number, byte| number << 8 | u64::from(*byte)))
}

/// The width and height, if this is a KTX2 file.
pub fn size(file: &[u8]) -> Option<(u32, u32)> {
    file.starts_with(SIGNATURE).then(|| [20, 24].map(|at| number::<4>(file, at).unwrap_or(0) as u32).into())
}

pub fn decode(file: &[u8]) -> Result<Image> {
    let (width, height) = check_header(file)?;
    let corrupt = |_| failure!("it is corrupt: its Basis Universal data cannot be decoded");
    let texture = Transcoder::new(file)
        .map_err(|_| failure!("it is corrupt, or a KTX2 file that holds no Basis Universal texture"))?;
    if texture.supports(TargetFormat::Rgba32) {
        let pixels = texture.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE).map_err(corrupt)?;
        return Ok(Image::new(width, height, pixels));
    }
    let pixels = texture.transcode(0, TargetFormat::Rgb9e5, DecodeFlags::NONE).map_err(corrupt)?;
    Ok(Image::from_light(width, height, |x, y| {
        // Each colour has nine bits, and the top five are their shared exponent.
        let bits = number::<4>(&pixels, (y * width + x) as usize * 4).unwrap_or(0);
        Vec3::from([0, 9, 18].map(|shift| (bits >> shift & 511) as f32)) * ((bits >> 27) as f32 - 24.0).exp2()
    }))
}

/// The library allocates whatever the header asks for, so the header's sizes are checked first.
fn check_header(file: &[u8]) -> Result<(u32, u32)> {
    let cut_off = || failure!("it is cut off or corrupt: its KTX2 header needs more than its {} bytes", file.len());
    let short = |at| number::<4>(file, at).ok_or_else(cut_off);
    let long = |at| number::<8>(file, at).ok_or_else(cut_off);
    let (width, height) = (short(20)?, short(24)?);
    Image::check_size(width as u32, height as u32)?;
    if short(28)? > 0 || short(32)? > 1 || short(36)? > 1 {
        bail!("it is a cube map, an array or a volume, and only a single picture is supported");
    }
    // These are the codebooks and the largest level, each as an offset and a length.
    for at in [64, 80] {
        if long(at)?.saturating_add(long(at + 8)?) > file.len() as u64 {
            return Err(cut_off());
        }
    }
    // No format that is not compressed further takes more than 16 bytes for a pixel.
    let unpacked = long(96)?;
    if unpacked > 16 * width * height {
        bail!("it is corrupt: it claims {unpacked} bytes for {width} by {height} pixels");
    }
    Ok((width as u32, height as u32))
}
