//! Copies a library before it is opened, so that the compiler can replace the original.
//!
//! A library may find others by its own place on the disk. Its copy is then given the same neighbours.

use mortise_files::disk::{Stamp, at, entries, file_name};
use mortise_files::platform::{CAN_REPLACE_OPEN_LIBRARY, create_link, real_path};
use mortise_plugin_api::ENTRY_SYMBOL;
use mortise_value::{Result, bail};
use object::{BinaryFormat, Object, ObjectSection, ObjectSegment};
use std::collections::BTreeSet;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

/// How a library's search path names the library's own folder.
const OWN_FOLDER: [&str; 3] = ["$ORIGIN", "${ORIGIN}", "@loader_path"];

#[derive(Default)]
pub(super) struct PrivateCopy {
    pub path: PathBuf,
    /// The original as it was when it was copied.
    pub stamp: Option<Stamp>,
    /// How many bytes of the loaded library lie before its entry point, and from there on.
    before_entry: usize,
    from_entry: usize,
}

impl PrivateCopy {
    /// A copy that another process has made.
    pub(super) fn at(path: &Path) -> Self {
        Self { path: path.into(), ..Self::default() }
    }

    /// Uses a library that ships with the editor where it is, with no copy. That works only once for a path, since the
    /// system would hand back the library that is already open.
    pub(super) fn in_place(original: &Path) -> Result<Option<Self>> {
        static OPENED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
        let is_first = || OPENED.lock().expect("nothing panics under this lock").insert(original.into());
        if !(CAN_REPLACE_OPEN_LIBRARY && is_first()) {
            return Ok(None);
        }
        let stamp = Stamp::by_time(original);
        // SAFETY: linkers put a new file in a library's place, and do not write into the old one.
        let bytes = unsafe { memmap2::Mmap::map(&fs::File::open(original)?) }?;
        let (before_entry, from_entry) = extent(&parse_whole(&bytes)?)?;
        Ok(Some(Self { path: original.into(), stamp, before_entry, from_entry }))
    }

    /// Copies a library to a new place under `copies`, and also returns its bytes.
    pub(super) fn make(original: &Path, copies: &Path) -> Result<(Self, Vec<u8>)> {
        let (stamp, bytes) = (Stamp::by_time(original), fs::read(original)?);
        let library = parse_whole(&bytes)?;
        let own_folder = copies.join(uuid::Uuid::new_v4().simple().to_string());
        let path = match levels_searched(&library, &bytes) {
            Some(levels) => link_neighbours(&real_path(original)?, levels, &own_folder).map_err(at(&own_folder))?,
            None if library.format() == BinaryFormat::Pe => {
                fs::create_dir(&own_folder).map_err(at(copies))?;
                copy_imported_dlls(&library, original, &own_folder)?;
                own_folder.join(file_name(original))
            }
            None => own_folder.with_extension(file_name(original)),
        };
        fs::write(&path, &bytes).map_err(at(&path))?;
        let (before_entry, from_entry) = extent(&library)?;
        Ok((Self { path, stamp, before_entry, from_entry }, bytes))
    }

    /// Where the loaded library is in memory, given the address of its entry point.
    pub(super) fn addresses(&self, entry: usize) -> Range<usize> {
        entry.saturating_sub(self.before_entry)..entry.saturating_add(self.from_entry)
    }
}

/// Fails unless a library is whole. Opening one that is cut short would end the process with a bus error.
fn parse_whole(bytes: &[u8]) -> Result<object::File<'_>> {
    if object::FileKind::parse(bytes).is_err() {
        bail!("it is not a library");
    }
    let is_whole = |file: &object::File<'_>| {
        // A linker that is still writing leaves a file of full length with no sections yet.
        let has_code = file.sections().any(|section| section.kind() == object::SectionKind::Text);
        has_code && file.segments().all(|segment| segment.data().is_ok())
    };
    match object::File::parse(bytes).ok().filter(is_whole) {
        Some(library) => Ok(library),
        None => bail!("it is cut short or still being written"),
    }
}

fn extent(library: &object::File<'_>) -> Result<(usize, usize)> {
    // macOS puts an underscore in front of each name.
    let is_entry = |export: &object::Export<'_>| export.name().ends_with(ENTRY_SYMBOL.as_ref());
    let Some(entry) = library.exports()?.into_iter().find(is_entry) else { return Ok((0, 0)) };
    let start = library.segments().map(|segment| segment.address()).min().unwrap_or(0);
    let end = library.segments().map(|segment| segment.address().saturating_add(segment.size())).max().unwrap_or(0);
    Ok((entry.address().saturating_sub(start) as usize, end.saturating_sub(entry.address()) as usize))
}

/// If a library looks for others from its own folder, this is how many folders up it may go.
fn levels_searched(library: &object::File<'_>, bytes: &[u8]) -> Option<usize> {
    let names = match library.format() {
        // Its load commands come before its first section.
        BinaryFormat::MachO => bytes.get(..library.sections().next()?.file_range()?.0 as usize)?,
        _ => library.section_by_name(".dynstr")?.data().ok()?,
    };
    let names = String::from_utf8_lossy(names);
    let relative = names.split(['\0', ':']).filter(|path| OWN_FOLDER.iter().any(|own| path.contains(own)));
    relative.map(|path| path.matches("/..").count()).max()
}

/// Fills `top` with links to all that is around a library, up to some folders above it. Returns the place that stands
/// for the library's own, which is left free.
fn link_neighbours(original: &Path, levels: usize, top: &Path) -> std::io::Result<PathBuf> {
    let steps = Vec::from_iter(original.ancestors().take(levels + 1).filter_map(|step| Some((step.parent()?, step))));
    let mut place = top.to_owned();
    for (folder, step) in steps.into_iter().rev() {
        fs::create_dir(&place)?;
        for neighbour in entries(folder).into_iter().filter(|entry| entry != step) {
            create_link(&place.join(neighbour.file_name().unwrap_or_default()), &neighbour)?;
        }
        place.push(step.file_name().unwrap_or_default());
    }
    Ok(place)
}

/// Windows looks beside a DLL for those that it imports, and lets few users make links.
fn copy_imported_dlls(library: &object::File<'_>, original: &Path, folder: &Path) -> Result<()> {
    for import in library.imports()? {
        let name = file_name(Path::new(&*String::from_utf8_lossy(import.library())));
        let (neighbour, copy) = (original.with_file_name(&name), folder.join(&name));
        if !copy.exists() && neighbour.is_file() {
            let bytes = fs::read(&neighbour).map_err(at(&neighbour))?;
            fs::write(&copy, &bytes).map_err(at(&copy))?;
            copy_imported_dlls(&parse_whole(&bytes).map_err(at(&neighbour))?, original, folder)?;
        }
    }
    Ok(())
}
