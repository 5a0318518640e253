//! A place in a glTF file's JSON. Every read is checked, and its error names the place.

use mortise_sdk::prelude::*;
use serde_json::Value;

/// A value that may be absent, with the path that leads to it.
#[derive(Clone)]
pub struct Json<'a> {
    root: &'a Value,
    value: &'a Value,
    path: String,
    /// Its place in the list that holds it.
    pub index: usize,
}

impl std::fmt::Display for Json<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.value.fmt(formatter)
    }
}

impl<'a> Json<'a> {
    pub fn root(root: &'a Value) -> Self {
        Self { root, value: root, path: String::new(), index: 0 }
    }

    pub fn error(&self, problem: impl std::fmt::Display) -> Error {
        failure!("{} {problem}", self.path)
    }

    fn wrong(&self, wanted: &str) -> Error {
        if self.is_present() { self.error(format_args!("must be {wanted}")) } else { self.error("is missing") }
    }

    pub fn get(&self, key: &str) -> Self {
        let path = if self.path.is_empty() { key.into() } else { format!("{}.{key}", self.path) };
        Self { root: self.root, value: &self.value[key], path, index: 0 }
    }

    pub fn extension(&self, name: &str) -> Self {
        self.get("extensions").get(name)
    }

    /// The names of an object's fields. Anything else has none.
    pub fn keys(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.value.as_object().into_iter().flat_map(|fields| fields.keys().map(String::as_str))
    }

    pub fn is_present(&self) -> bool {
        !self.value.is_null()
    }

    pub fn present(self) -> Option<Self> {
        self.is_present().then_some(self)
    }

    fn item(&self, index: usize) -> Self {
        Self { root: self.root, value: &self.value[index], path: format!("{}[{index}]", self.path), index }
    }

    /// The items of a list. An absent list has none.
    pub fn items(&self) -> Result<Vec<Self>> {
        match self.value {
            Value::Null => Ok(Vec::new()),
            Value::Array(items) => Ok((0..items.len()).map(|index| self.item(index)).collect()),
            _ => Err(self.wrong("a list")),
        }
    }

    /// The item of `list` that this index names.
    pub fn pick(&self, list: &Self) -> Result<Self> {
        let (index, count) = (self.whole()?, list.value.as_array().map_or(0, Vec::len));
        if index >= count {
            return Err(self.error(format_args!("is out of range: it is {index}, and there are {count} {}", list.path)));
        }
        Ok(list.item(index))
    }

    /// [`Json::pick`] from one of the file's own lists, such as `accessors`.
    pub fn follow(&self, list: &str) -> Result<Self> {
        self.pick(&Self::root(self.root).get(list))
    }

    pub fn text(&self) -> Option<&'a str> {
        self.value.as_str()
    }

    /// Its `name`, or else its kind and index.
    pub fn name(&self, kind: &str) -> String {
        let given = self.value["name"].as_str().filter(|name| !name.is_empty());
        given.map_or_else(|| format!("{kind} {}", self.index), String::from)
    }

    pub fn is_true(&self) -> bool {
        self.value == true
    }

    /// A count, offset or index. The limit keeps the sums and products of two from overflowing.
    pub fn whole(&self) -> Result<usize> {
        let number = self.value.as_f64().filter(|number| number.fract() == 0.0 && (0.0..4e9).contains(number));
        number.map(|number| number as usize).ok_or_else(|| self.wrong("a whole number from 0"))
    }

    pub fn whole_or(&self, default: usize) -> Result<usize> {
        if self.is_present() { self.whole() } else { Ok(default) }
    }

    pub fn number_or(&self, default: f32) -> Result<f32> {
        let number = if self.is_present() { self.value.as_f64().map(|number| number as f32) } else { Some(default) };
        number.filter(|number| number.is_finite()).ok_or_else(|| self.wrong("a finite number"))
    }

    pub fn numbers_or<const N: usize>(&self, mut numbers: [f32; N]) -> Result<[f32; N]> {
        if !self.is_present() {
            return Ok(numbers);
        }
        if self.value.as_array().is_none_or(|items| items.len() != N) {
            return Err(self.wrong(&format!("{N} numbers")));
        }
        for (index, number) in numbers.iter_mut().enumerate() {
            *number = self.item(index).number_or(f32::NAN)?;
        }
        Ok(numbers)
    }
}
