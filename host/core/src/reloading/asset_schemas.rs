//! Every schema that each type of asset has had since the editor started. A file that fits an earlier one is migrated,
//! and is not reported as a mistake.

use crate::registry::Registry;
use mortise_value::StructType;
use mortise_value::records::{KeptInfo, point};
use std::cell::RefCell;
use std::collections::BTreeMap;

#[derive(Default)]
pub(crate) struct AssetSchemas(RefCell<BTreeMap<String, Vec<StructType>>>);

impl AssetSchemas {
    /// Remembers the schemas that asset types have now.
    pub(super) fn note(&self, registry: &Registry) {
        let mut schemas = self.0.borrow_mut();
        for kind in registry.usable_at(point::ASSET_TYPE) {
            let (versions, ty) = (schemas.entry(kind.id.clone()).or_default(), kind.info::<KeptInfo>().ty);
            if !versions.contains(&ty) {
                versions.push(ty);
            }
        }
    }

    /// Shows `work` every version of the asset type that has had this schema.
    pub(crate) fn with_versions<T>(&self, ty: &StructType, work: impl FnOnce(&[StructType]) -> T) -> T {
        work(self.0.borrow().values().find(|versions| versions.contains(ty)).map_or(&[], Vec::as_slice))
    }
}
