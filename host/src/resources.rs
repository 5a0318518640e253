//! What ships with the editor: the built-in plugins, the SDK's source, the template and the demo.

use crate::files::home::Home;
use crate::files::{self, at};
use mortise_value::Result;
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::{Path, PathBuf};

#[allow(dead_code, reason = "each build has one of the two")]
enum Source {
    Checkout { root: &'static str, libraries: &'static str },
    Embedded { hash: &'static str, files: &'static [(&'static str, &'static [u8])] },
}

include!(concat!(env!("OUT_DIR"), "/resources.rs"));

pub struct Resources {
    /// Laid out like the checkout.
    root: PathBuf,
    libraries: PathBuf,
}

impl Resources {
    /// A release build unpacks them into the user's cache, once.
    pub fn locate(home: &Home) -> Result<Self> {
        match SOURCE {
            Source::Checkout { root, libraries } => Ok(Self { root: root.into(), libraries: libraries.into() }),
            Source::Embedded { hash, files } => {
                let root = home.cache.join("resources").join(hash);
                for (name, bytes) in files.iter().filter(|(name, _)| !root.join(name).exists()) {
                    files::write(&root.join(name), bytes)?;
                }
                Ok(Self { libraries: root.join("lib"), root })
            }
        }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The id and library of each built-in plugin.
    pub fn built_ins(&self) -> impl Iterator<Item = (&'static str, PathBuf)> {
        BUILT_INS.iter().map(|id| (*id, self.libraries.join(format!("{DLL_PREFIX}mortise_{id}{DLL_SUFFIX}"))))
    }

    /// The files of a shipped folder, each with its path inside that.
    pub fn read(&self, folder: &str) -> Result<Vec<(PathBuf, Vec<u8>)>> {
        let folder = self.root.join(folder);
        let read =
            |file: PathBuf| Ok((file.strip_prefix(&folder)?.to_owned(), std::fs::read(&file).map_err(at(&file))?));
        crate::walk::files(&folder).into_iter().map(read).collect()
    }

    pub fn copy(&self, folder: &str, to: &Path) -> Result<()> {
        self.read(folder)?.into_iter().try_for_each(|(name, bytes)| files::write(&to.join(name), bytes))
    }
}
