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

/// Writes `.gitignore` and `.gitattributes`, after whatever those files hold already.
pub fn prepare(folder: &Path) -> Result<()> {
    for (name, lines) in [(".gitignore", IGNORE), (".gitattributes", ATTRIBUTES)] {
        let path = folder.join(name);
        let old = if path.exists() { std::fs::read(&path).map_err(disk::at(&path))? } else { Vec::new() };
        let gap = if old.is_empty() { "" } else { "\n" };
        disk::write(&path, [&old, gap.as_bytes(), lines.as_bytes()].concat())?;
    }
    Ok(())
}
