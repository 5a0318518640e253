//! Encodes values as bytes, and decodes them. This encoding is part of the plugin interface.
//!
//! A value is a tag byte followed by its contents. Numbers are little-endian. Text, a byte string and every container
//! begin with a 32-bit count. The tags are the numbers that [`encode`] writes.

use crate::copying::{append, copied};
use crate::{AssetRef, Entity, Result, Value, bail};

/// How deep values may nest, so that no input can overflow the stack.
pub const MAX_NESTING: usize = 128;

/// What [`encode`] gives for [`Value::None`].
pub const ENCODED_NONE: &[u8] = &[0];

/// Encodes a value as bytes.
pub fn encode(value: &Value) -> Vec<u8> {
    let mut out = Vec::with_capacity(128);
    write(value, &mut out, &mut None);
    out
}

/// A byte string of this length is not copied by [`encode_in_pieces`].
const LONG: usize = 1 << 16;

/// Encodes a value as pieces that add up to what [`encode`] gives. Each long byte string is moved into a piece of its own.
pub fn encode_in_pieces(mut value: Value) -> Vec<Vec<u8>> {
    let (mut rest, mut cuts, mut long) = (Vec::new(), Some(Vec::new()), Vec::new());
    write(&value, &mut rest, &mut cuts);
    value.visit_mut(&mut |value| match value {
        Value::Bytes(bytes) if bytes.len() >= LONG => long.push(std::mem::take(bytes)),
        _ => {}
    });
    let mut pieces = Vec::new();
    for (cut, bytes) in cuts.unwrap_or_default().into_iter().zip(long).rev() {
        pieces.extend([rest.split_off(cut), bytes]);
    }
    rest.shrink_to_fit();
    pieces.push(rest);
    pieces.reverse();
    pieces
}

/// If there are `cuts`, the contents of long byte strings are left out, and their places are noted there.
fn write(value: &Value, out: &mut Vec<u8>, cuts: &mut Option<Vec<usize>>) {
    fn tagged(out: &mut Vec<u8>, tag: u8, bytes: &[u8]) {
        out.push(tag);
        out.extend_from_slice(bytes);
    }
    fn count(length: usize) -> [u8; 4] {
        u32::try_from(length).expect("a value holds fewer than 2^32 items").to_le_bytes()
    }
    fn counted(out: &mut Vec<u8>, bytes: impl AsRef<[u8]>) {
        out.extend_from_slice(&count(bytes.as_ref().len()));
        out.extend_from_slice(bytes.as_ref());
    }
    match value {
        Value::None => out.push(0),
        Value::Some(inner) => {
            out.push(1);
            write(inner, out, cuts);
        }
        Value::Bool(flag) => tagged(out, 2, &[u8::from(*flag)]),
        Value::Int(number) => tagged(out, 3, &number.to_le_bytes()),
        Value::F32(number) => tagged(out, 4, &number.to_le_bytes()),
        Value::F64(number) => tagged(out, 5, &number.to_le_bytes()),
        Value::Text(text) => {
            out.push(6);
            counted(out, text);
        }
        Value::Bytes(bytes) => {
            tagged(out, 7, &count(bytes.len()));
            match cuts.as_mut().filter(|_| bytes.len() >= LONG) {
                Some(cuts) => cuts.push(out.len()),
                None => append(out, bytes),
            }
        }
        Value::List(items) | Value::Tuple(items) => {
            tagged(out, if matches!(value, Value::List(_)) { 8 } else { 9 }, &count(items.len()));
            items.iter().for_each(|item| write(item, out, cuts));
        }
        Value::Map(entries) => {
            tagged(out, 10, &count(entries.len()));
            entries.iter().flat_map(|(key, value)| [key, value]).for_each(|part| write(part, out, cuts));
        }
        Value::Struct(fields) => {
            tagged(out, 11, &count(fields.len()));
            for (name, value) in fields {
                counted(out, name.as_str());
                write(value, out, cuts);
            }
        }
        Value::Variant(name, payload) => {
            out.push(12);
            counted(out, name.as_str());
            write(payload.as_deref().unwrap_or(&Value::None), out, cuts);
        }
        Value::Entity(entity) => tagged(out, 13, &entity.0),
        Value::Asset(asset) => {
            out.push(14);
            counted(out, &asset.id);
            counted(out, &asset.path);
        }
    }
}

/// Decodes a value. Fails if the bytes are cut short, are malformed, or nest deeper than [`MAX_NESTING`].
pub fn decode(bytes: &[u8]) -> Result<Value> {
    Reader(bytes, &[]).value(0)
}

/// Decodes a tuple of two integers, with no [`Value`] in between. Returns `None` for any other bytes.
#[inline]
pub fn decode_integer_pair(bytes: &[u8]) -> Option<[i128; 2]> {
    let integer = |bytes: &[u8]| Some(i128::from_le_bytes(bytes.strip_prefix(&[3])?.try_into().ok()?));
    let (first, second) = bytes.strip_prefix(&[9, 2, 0, 0, 0])?.split_at_checked(1 + size_of::<i128>())?;
    Some([integer(first)?, integer(second)?])
}

/// Decodes a value whose bytes are cut before and after the contents of byte strings.
pub fn decode_pieces(pieces: &[&[u8]]) -> Result<Value> {
    Reader(&[], pieces).value(0)
}

/// The rest of the present piece, and the further pieces.
struct Reader<'a>(&'a [u8], &'a [&'a [u8]]);

impl<'a> Reader<'a> {
    fn take(&mut self, length: usize) -> Result<&'a [u8]> {
        loop {
            match (self.0.split_off(..length), self.1.split_first()) {
                (Some(taken), _) => return Ok(taken),
                (None, Some((next, further))) if self.0.is_empty() => (self.0, self.1) = (next, further),
                _ => bail!("an encoded value is cut short"),
            }
        }
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        Ok(self.take(N)?.try_into()?)
    }

    fn count(&mut self) -> Result<usize> {
        Ok(u32::from_le_bytes(self.array()?) as usize)
    }

    fn bytes(&mut self) -> Result<&'a [u8]> {
        let length = self.count()?;
        self.take(length)
    }

    fn text(&mut self) -> Result<&'a str> {
        Ok(std::str::from_utf8(self.bytes()?)?)
    }

    fn many<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let count = self.count()?;
        let mut items = Vec::with_capacity(count.min(self.0.len()));
        for _ in 0..count {
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn value(&mut self, depth: usize) -> Result<Value> {
        if depth > MAX_NESTING {
            bail!("a value is nested more than {MAX_NESTING} deep");
        }
        let depth = depth + 1;
        Ok(match self.array::<1>()?[0] {
            0 => Value::None,
            1 => Value::Some(Box::new(self.value(depth)?)),
            2 => Value::Bool(self.array::<1>()? != [0]),
            3 => Value::Int(i128::from_le_bytes(self.array()?)),
            4 => Value::F32(f32::from_le_bytes(self.array()?)),
            5 => Value::F64(f64::from_le_bytes(self.array()?)),
            6 => Value::Text(self.text()?.into()),
            7 => Value::Bytes(copied(self.bytes()?)),
            8 => Value::List(self.many(|reader| reader.value(depth))?),
            9 => Value::Tuple(self.many(|reader| reader.value(depth))?),
            10 => Value::Map(self.many(|reader| Ok((reader.value(depth)?, reader.value(depth)?)))?),
            11 => Value::Struct(self.many(|reader| Ok((reader.text()?.into(), reader.value(depth)?)))?),
            12 => {
                let (name, payload) = (self.text()?, self.value(depth)?);
                Value::Variant(name.into(), (payload != Value::None).then(|| Box::new(payload)))
            }
            13 => Value::Entity(Entity(self.array()?)),
            14 => Value::Asset(Box::new(AssetRef { id: self.text()?.into(), path: self.text()?.into() })),
            tag => bail!("an encoded value has the unknown tag {tag}"),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample() -> Value {
        Value::fields([
            ("a", Value::List(vec![Value::Int(-5), Value::F32(0.5), Value::F64(1e300), Value::None])),
            ("b", Value::Map(vec![(Value::Text("ключ".into()), Value::Bytes(vec![1, 2]))])),
            ("c", Value::Variant("Spot".into(), Some(Box::new(Value::Tuple(vec![Value::Bool(true)]))))),
            ("d", Value::Some(Box::new(Value::Entity(Entity([7; 16]))))),
            ("e", Value::Asset(Box::new(AssetRef::new("builtin:cube")))),
        ])
    }

    #[test]
    fn every_kind_survives_and_every_cut_is_an_error() {
        let bytes = encode(&sample());
        assert_eq!(decode(&bytes), Ok(sample()));
        assert!((0..bytes.len()).all(|length| decode(&bytes[..length]).is_err()));
    }

    #[test]
    fn pieces_add_up_to_the_whole_and_decode_like_it() {
        let long = |byte: u8| Value::Bytes(vec![byte; LONG + usize::from(byte)]);
        let value = Value::List(vec![long(1), sample(), Value::Map(vec![(long(2), long(3))]), long(4)]);
        let pieces = encode_in_pieces(value.clone());
        assert_eq!((pieces.len(), pieces.concat()), (9, encode(&value)));
        assert_eq!(decode_pieces(&Vec::from_iter(pieces.iter().map(Vec::as_slice))), Ok(value));
    }

    #[test]
    fn the_short_cuts_agree_with_the_general_encoding() {
        let pair = |first, second| decode_integer_pair(&encode(&Value::Tuple(vec![first, second])));
        assert_eq!(pair(Value::Int(-7), Value::Int(u64::MAX.into())), Some([-7, u64::MAX.into()]));
        assert_eq!((pair(Value::None, Value::Int(1)), pair(Value::Int(1), Value::F32(1.0))), (None, None));
        assert_eq!(encode(&Value::None), ENCODED_NONE);
    }

    #[test]
    fn endless_nesting_is_refused() {
        assert!(decode(&[1; 100_000]).unwrap_err().to_string().contains("nested"));
    }
}
