//! Opens a scene file block by block, on several cores, without ever holding all of its text.
//!
//! That works for a file that is laid out as Mortise writes it. Any other, and any with a comment or a
//! mistake, is read whole, which is also what words the error.

use super::{parallel, scene_reader};
use crate::disk::{Progress, at};
use mortise_document::{Document, Types};
use mortise_value::{Result, bail, failure};
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::sync::Arc;

pub const MAX_BYTES: u64 = 4 << 30;
const BLOCK: u64 = 128 << 10;
/// Fewer than most entities take, so that the index seldom has to grow.
const BYTES_PER_ENTITY: u64 = 450;

pub fn open(path: &Path, types: &Arc<Types>, progress: &Progress) -> Result<Document> {
    let file = File::open(path).map_err(at(path))?;
    let about = file.metadata().map_err(at(path))?;
    if about.len() > MAX_BYTES {
        bail!(
            "{}: a scene can have {} GiB at most, and this file has {} bytes",
            path.display(),
            MAX_BYTES >> 30,
            about.len()
        );
    }
    if let Some(document) = about.is_file().then(|| in_blocks(&file, about.len(), types, progress).ok()).flatten() {
        return Ok(document);
    }
    progress.check().map_err(at(path))?;
    let contents = scene_reader::read(&path.display().to_string(), &crate::disk::read_text(path)?, types)?;
    progress.check().map_err(at(path)).map(|()| Document::with_contents(types.clone(), contents))
}

/// Appends whole lines until one of them is `last`, or a block more has been read without one.
fn read_through(file: &mut impl BufRead, text: &mut Vec<u8>, last: &str) -> Result<bool> {
    let mut file = file.take(BLOCK * 64);
    loop {
        let start = text.len();
        match file.read_until(b'\n', text)? {
            0 if file.limit() == 0 => bail!("it is laid out in another way"),
            0 => return Ok(false),
            _ if text[start..].trim_ascii_end() == last.as_bytes() => return Ok(true),
            _ => {}
        }
    }
}

fn in_blocks(file: &File, length: u64, types: &Arc<Types>, progress: &Progress) -> Result<Document> {
    let (mut file, mut head) = (BufReader::new(file), Vec::new());
    read_through(&mut file, &mut head, "    entities: [")?;
    let schemas = scene_reader::schemas(&(String::from_utf8(head)? + "])"), types)?;
    let mut more = true;
    let blocks = std::iter::from_fn(|| {
        let mut read = || -> Result<_> {
            let mut block = Vec::with_capacity(BLOCK as usize + 4096);
            (&mut file).take(BLOCK).read_to_end(&mut block)?;
            file.read_until(b'\n', &mut block)?;
            Ok((read_through(&mut file, &mut block, "        ),")?, block))
        };
        let block = more.then(&mut read)?;
        more = matches!(block, Ok((true, _)));
        Some(block)
    });
    let parse = |block: Result<(bool, Vec<u8>)>| {
        let (more, block) = block?;
        Ok((block.len(), scene_reader::block(std::str::from_utf8(&block)?, !more, &schemas, types)?))
    };
    let (mut document, mut done) = (Document::new(types.clone()), 0);
    document.reserve((length / BYTES_PER_ENTITY) as usize);
    parallel::run(blocks, parse, |parsed: Result<_>| {
        let (bytes, contents) = parsed?;
        done += bytes as u64;
        progress.set(done, length);
        progress.check()?;
        document.load(contents).then_some(()).ok_or_else(|| failure!("it is not in hierarchy order"))
    })?;
    Ok(document)
}
