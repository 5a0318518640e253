//! Paths inside a project, which have `/` between their steps on every system.

pub fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() || name.is_empty() { format!("{folder}{name}") } else { format!("{folder}/{name}") }
}

pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub fn name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The folders that hold a path, the nearest first.
pub fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(parent(path)), |above| Some(parent(above))).take_while(|above| !above.is_empty())
}

/// Where a path leads once `from` has been moved to `to`, if it is `from` or lies inside it.
pub fn rebased(path: &str, from: &str, to: &str) -> Option<String> {
    path.strip_prefix(from).filter(|rest| rest.is_empty() || rest.starts_with('/')).map(|rest| format!("{to}{rest}"))
}

/// A file's name without any of its endings.
pub fn stem(path: &str) -> &str {
    name(path).split('.').find(|piece| !piece.is_empty()).unwrap_or(path)
}
