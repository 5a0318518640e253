//! What a new project tells git.

use crate::disk;
use mortise_value::Result;
use std::path::Path;

const IGNORE: &str = "\
# Built plugins
/plugins/*/target/
*.mortise-plugin
# The built game
/build/
# Saves that were interrupted
.mortise-saving-*
";

const ATTRIBUTES: &str = "\
# Once in each clone: git config merge.mortise.driver \"mortise merge %O %A %B\"
*.scene.ron merge=mortise
*.prefab.ron merge=mortise
*.ron text eol=lf
*.lua text eol=lf
";

pub(super) fn prepare(folder: &Path) -> Result<()> {
    append(&folder.join(".gitignore"), IGNORE).and_then(|()| append(&folder.join(".gitattributes"), ATTRIBUTES))
}

/// Writes lines after whatever the file holds already.
pub fn append(file: &Path, lines: &str) -> Result<()> {
    let old = if file.exists() { std::fs::read(file).map_err(disk::at(file))? } else { Vec::new() };
    let gap = if old.is_empty() { "" } else { "\n" };
    disk::write(file, [&old, gap.as_bytes(), lines.as_bytes()].concat())
}
