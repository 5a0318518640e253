//! Declares a function at an extension point that any plugin offers.

use super::commands::{argument, deliver};
use crate::framework::runtime::call::{Argument, Call, Description, Kind, Output};
use crate::framework::runtime::names::qualified;
use crate::framework::ui::Draws;
use mortise_value::interface::Point;
use mortise_value::{Data, Result};

/// `#[extension(POINT, ...)]` adds a function at a point that [`extension_points!`](crate::extension_points) declares.
/// Its id is `plugin.function`.
///
/// The parameters that the function takes by value, and its result, must be those of the point. It may also take
/// `&mut Ui`, if the point is called while a panel is being drawn. Each option sets one field of the point's
/// description, as in `#[extension(PATTERN, title = "Ring")]`.
pub struct Extension {
    id: String,
    description: Option<Box<Describe>>,
}

type Describe = dyn Fn(&str) -> Description + Send + Sync;

impl Extension {
    #[doc(hidden)]
    pub fn new(function: &str, _doc: &str) -> Self {
        Self { id: qualified(function), description: None }
    }

    #[doc(hidden)]
    #[must_use]
    pub fn at<I: Data + Default, A: Data, R: Data>(self, point: &'static Point<I, A, R>, fill: fn(&mut I)) -> Self {
        let describe = move |id: &str| {
            let mut info = I::default();
            fill(&mut info);
            Description::new(point, id, &info)
        };
        Self { description: Some(Box::new(describe)), ..self }
    }
}

impl Kind for Extension {
    fn describe(&self) -> Result<Description> {
        Ok(self.description.as_ref().expect("the attribute names a point")(&self.id))
    }
}

impl Draws for Extension {}

impl<T: Data> Argument<Extension> for T {
    fn fetch(call: &mut Call, position: usize, name: &str) -> Result<Self> {
        argument(call, position, name)
    }
}

impl<T: Data> Output<Extension> for T {
    fn deliver(self, call: &mut Call) -> Result<()> {
        deliver(&self, call)
    }
}
