//! Tells apart several components of one type on an entity. This is part of the file format.
//!
//! Each has a number, which it keeps when others come and go. Number 1 is stored under the type's name, and any other
//! under a name such as `Script#2`. In a call, the type's name means the entity's first component of that type, and a
//! name with a number, `Script#1` too, means exactly that one.

/// Splits a component's name into its type's name and its number, if it gives one.
pub fn split_number(name: &str) -> (&str, Option<u32>) {
    let is_plain = |digits: &str| digits.starts_with(|first: char| ('1'..='9').contains(&first));
    match name.rsplit_once('#').filter(|(_, digits)| is_plain(digits)).map(|(ty, digits)| (ty, digits.parse())) {
        Some((ty, Ok(number))) => (ty, Some(number)),
        _ => (name, None),
    }
}

/// Returns a component's name without its number: `Script#2` becomes `Script`.
pub fn type_name(name: &str) -> &str {
    split_number(name).0
}

/// Returns the number of the component that is stored under this name.
pub fn number_of(name: &str) -> u32 {
    split_number(name).1.unwrap_or(1)
}

/// Returns the name under which a type's component with this number is stored.
pub fn numbered(ty: &str, number: u32) -> String {
    if number == 1 { ty.into() } else { format!("{ty}#{number}") }
}
